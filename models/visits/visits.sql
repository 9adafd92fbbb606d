-- One row per visitor and finished visit.
with events as (
    select * from {{ ref('liftwell', 'visit_events') }}
),

visits as (
    select
        visitor_id,
        visit_id,
        min(event_at) as started_at,
        max(event_at) as ended_at,
        max(event_at) + interval 30 minute as closed_at,
        count(*) as events,
        count(*) filter (where event_name in ('page_view', 'screen_view')) as page_views
    from events
    group by visitor_id, visit_id
)

select
    *,
    {{ dbt.datediff('started_at', 'ended_at', 'second') }} as seconds -- noqa: LT05
from visits
where closed_at < {{ liftwell.time_in(ref('liftwell', 'feed_reach'), 'events_end_at') }}
