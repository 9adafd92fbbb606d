-- One row: how far the feeds reach.
{% set as_of = liftwell.plan('as_of') %}
{% set now = run_started_at.strftime("timestamp '%Y-%m-%d %H:%M:%S'") %}

with limits as (
    select
        cast({{ liftwell.text(as_of) if as_of else 'null' }} as timestamp) as as_of,
        -- The clock only rules out the future; a day's grace covers times that name the wrong zone.
        -- It is a local midnight, since rows are summarised by day.
        {{ liftwell.local_to_utc(liftwell.local_date(now) ~ ' + 2') }} as future_at
),

believable_days as (
    select
        feed_days.feed as source,
        feed_days.kind,
        feed_days.day,
        sum(feed_days.row_count) as row_count,
        max(feed_days.last_at) as last_at
    from {{ ref('liftwell', 'feed_days') }} as feed_days
    cross join limits
    where feed_days.fault is null and feed_days.last_at < coalesce(limits.as_of, limits.future_at)
    group by all
),

event_days as (
    select * from believable_days
    where kind = 'events'
),

event_feeds as (
    select
        max(day) as last_day,
        max(last_at) as last_at
    from ({{ liftwell.without_strays('event_days') }}) as days
    group by source
),

events as (
    select
        min(last_at) as stalest_at,
        {{ liftwell.local_to_utc('max(last_day) + 1') }} as end_at
    from event_feeds
),

exposures as (
    select max(last_at) as last_at from believable_days
    where kind = 'exposures'
)

select
    limits.as_of,
    exposures.last_at as last_exposure_at,
    coalesce(limits.as_of, limits.future_at) as limit_at,
    coalesce(limits.as_of, events.stalest_at) as data_through,
    coalesce(limits.as_of, events.end_at, timestamp '1970-01-01') as events_end_at,
    events.stalest_at
from limits
cross join events
cross join exposures
