-- One row per cluster, metric and day on which its members' totals changed. A plain metric's denominator
-- is 1 per visitor, so here it becomes the number of members.
{{ config(materialized='by_experiment') }}

with members as (
    select
        outcomes.*,
        visitors.cluster_key
    from {{ ref('liftwell', 'capped_outcomes') }} as outcomes
    inner join {{ ref('liftwell', 'first_exposures') }} as visitors using (experiment_key, visitor_key)
    where {{ liftwell.is_stale('visitors.experiment_key') }} and visitors.cluster_key is not null
),

changes as (
    select
        slot_key,
        cluster_key,
        date,
        lead(date) over (partition by slot_key, cluster_key order by date) as next_date
    from members
    group by slot_key, cluster_key, date
)

select
    members.experiment_key,
    members.slot_key,
    members.arm_key,
    members.cluster_key as unit_key,
    changes.date,
    changes.next_date,
    members.metric_key,
    true as has_denominator,
    count(*) as visitors,
    sum(members.y) as y,
    sum(members.w) as w,
    sum(members.x) as x,
    sum(members.z) as z,
    sum(members.uncapped) as uncapped
from members
inner join changes
    on
        members.slot_key = changes.slot_key
        and members.cluster_key = changes.cluster_key
        and members.date <= changes.date
        and (members.next_date is null or members.next_date > changes.date)
group by all
