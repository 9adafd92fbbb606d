-- One row per trial: how many of its days can be scored, its revenue, and the early measures that the back-test
-- sets against expected revenue. `revenue` is complete only once the trial is mature.
{{ config(materialized='by_inputs') }}
{% set block = liftwell.plan('expected_revenue') %}

with starts as (
    select
        starts.*,
        floor((epoch_us(reach.data_through) - epoch_us(starts.started_at)) / 86400e6) as age_days
    from {{ ref('liftwell', 'trial_starts') }} as starts
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
),

activity as (
    select
        *,
        signal = 'revenue' as is_revenue,
        not starts_with(signal, 'feature:') as is_event,
        cast(value as decimal(38, 9)) as amount
    from {{ ref('liftwell', 'trial_activity') }}
    where trial_day >= 1
),

outcomes as (
    select
        visitor_id,
        sum(amount) filter (where is_revenue and trial_day <= {{ block.horizon_days }}) as revenue,
        sum(events_without_value) filter (where is_revenue) as payments_without_value,
        bit_count(bit_or(1 << least(trial_day, 7)) filter (where is_event and trial_day <= 7)) as active_days,
        bool_or(is_revenue and amount > 0 and trial_day <= 30) as has_converted,
        bool_or(is_event and trial_day between 61 and 90) as is_retained,
        sum(amount) filter (where is_revenue and trial_day <= 90) as contract_value
    from activity
    group by visitor_id
)

select
    starts.visitor_id,
    starts.started_at,
    starts.segments,
    starts.repeated_starts,
    {{ liftwell.plus_days('starts.started_at', block.scoring_day) }} as scored_at,
    cast(least(greatest(starts.age_days, 0), {{ block.scored_days }}) as int) as known_days,
    starts.age_days >= {{ block.horizon_days }} as is_mature,
    cast(coalesce(outcomes.revenue, 0) as double) as revenue,
    coalesce(outcomes.payments_without_value, 0) as payments_without_value,
    cast(coalesce(outcomes.active_days, 0) as double) as activity_7_days,
    cast(coalesce(outcomes.has_converted, false) as double) as conversion_30_days,
    cast(coalesce(outcomes.is_retained, false) as double) as retention_90_days,
    cast(coalesce(outcomes.contract_value, 0) as double) as contract_value_90_days
from starts
left join outcomes on starts.visitor_id = outcomes.visitor_id
