-- One row per slot and day of assignment: who joined, and how their windows stand.
{{ config(materialized='by_experiment') }}

with counts as (
    select
        experiment_key,
        slot_key,
        {{ liftwell.local_date('case when unit_key = visitor_key then assigned_at end') }} as date,
        count(*) as visitors,
        count(case when unit_key = visitor_key then 1 end) as units,
        count(case when not is_counted then 1 end) as waiting_visitors,
        count(case when is_counted and not is_closed then 1 end) as open_visitors,
        max(closes_at) as last_closes_at
    from {{ ref('liftwell', 'visitor_windows') }}
    where {{ liftwell.is_stale() }}
    group by all
)

select
    counts.*,
    slots.experiment,
    slots.window_key,
    slots.period,
    slots.variant,
    slots.group_key
from counts
inner join {{ ref('liftwell', 'slots') }} as slots using (experiment_key, slot_key)
