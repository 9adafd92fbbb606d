-- One row per experiment with `cluster: network`. Graph 0 is today's. An experiment whose clusters are not on record
-- has a graph of its own when edges or identity links are dated after its start.
with changes as (
    select max(last_at) as last_at from {{ ref('liftwell', 'feed_days') }}
    where kind in ('edges', 'identities') and fault is null
)

select
    experiments.*,
    coalesce(greatest(reach.data_through, reach.last_exposure_at) < experiments.ends_at, true) as is_enrolling,
    case
        when not experiments.is_recorded and changes.last_at >= experiments.starts_at then experiments.position else 0
    end as graph
from {{ liftwell.plan_rows(
    'networks', 'experiment string, position int, starts_at timestamp, ends_at timestamp, is_recorded boolean'
) }} as experiments
cross join changes
cross join {{ ref('liftwell', 'feed_reach') }} as reach
