-- One row per trial, signal and trial day. Day d is the d-th 24 hours from the start, and day 0 is the time
-- before: 30 days of events, and all of anything else. Only revenue is followed past day 90.
{{ config(materialized='by_inputs') }}
{% set horizon_days = liftwell.plan('expected_revenue').horizon_days %}

with dated as (
    select
        starts.visitor_id,
        signals.signal,
        -- Decimals add up the same in any order, so the same events always give the same trees and scores.
        -- NaN, and a value too vast for a sum of them, count as missing.
        case when abs(signals.value) < 1e20 then cast(signals.value as decimal(38, 9)) end as value,
        floor((epoch_us(signals.event_at) - epoch_us(starts.started_at)) / 86400e6) + 1 as day
    from {{ ref('liftwell', 'trial_signals') }} as signals
    left join {{ ref('liftwell', 'person_links') }} as links
        on signals.visitor_id = links.anonymous_id and links.reason is null
    inner join {{ ref('liftwell', 'trial_starts') }} as starts
        on coalesce(links.user_id, signals.visitor_id) = starts.visitor_id
)

select
    visitor_id,
    signal,
    cast(greatest(day, 0) as int) as trial_day,
    count(*) as events,
    count(*) - count(value) as events_without_value,
    coalesce(cast(sum(value) as double), 0) as value
from dated
where
    (day <= 90 or (signal = 'revenue' and day <= {{ horizon_days }}))
    and (day > -30 or not starts_with(signal, 'event:'))
group by visitor_id, signal, trial_day
