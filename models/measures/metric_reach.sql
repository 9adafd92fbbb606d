-- One row per metric whose own table is behind the events, or whose events are days behind the exposures:
-- from lags_from on, its rows have yet to arrive.
-- A silence is believed while it would hold under 7 rows at the last week's pace: chance outlasts that once in 1,000.
{{ config(materialized='replaced_view') }}

with own_days as (
    select
        model_days.model as source,
        reach.data_through as due_through,
        model_days.day,
        model_days.row_count,
        model_days.last_at
    from {{ ref('liftwell', 'model_days') }} as model_days
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    inner join {{ liftwell.plan_rows('metrics', 'metric string, reads_own_tables boolean') }} as metrics
        on model_days.model = metrics.metric and metrics.reads_own_tables
    where model_days.fault is null and model_days.last_at < reach.ends_at and reach.as_of is null
),

event_days as (
    select * from {{ ref('liftwell', 'feed_days') }}
    where kind = 'events' and fault is null
),

-- A metric that names no event may read any feed.
metric_feeds as (
    select distinct
        wanted.metric,
        event_days.feed
    from {{ liftwell.plan_rows('metric_events', 'metric string, event_name string') }} as wanted
    inner join event_days on wanted.event_name is null or wanted.event_name = event_days.event_name
),

source_days as (
    select * from own_days
    union all
    select
        metric_feeds.metric as source,
        {{ liftwell.plus_days('reach.last_exposure_at', -1) }} as due_through,
        event_days.day,
        sum(event_days.row_count) as row_count,
        max(event_days.last_at) as last_at
    from event_days
    inner join metric_feeds on event_days.feed = metric_feeds.feed
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
    where event_days.last_at < reach.events_end_at and reach.as_of is null
    group by all
),

days as (
    select
        *,
        cast(max(day) over (partition by source) - day as int) as days_ago
    from ({{ liftwell.without_strays('source_days') }}) as believable
),

last_week as (
    select
        source as metric,
        max(due_through) as due_through,
        {{ liftwell.plus_days('max(last_at)', '7 / (sum(row_count) / 7)') }} as believed_until,
        {{ liftwell.local_to_utc('max(day) + 1') }} as day_ends_at,
        min(case when days_ago > 0 then {{ liftwell.plus_days('last_at', 'days_ago') }} end) as usually_ends_at
    from days
    where days_ago < 7
    group by source
),

-- A shop closes at night, and a table may hold only dates: a day that ran as late as another is whole.
tables as (
    select
        metric,
        due_through,
        case
            when believed_until < usually_ends_at then believed_until
            else greatest(believed_until, day_ends_at)
        end as lags_from
    from last_week
)

select
    metric,
    lags_from
from tables
where lags_from < due_through
