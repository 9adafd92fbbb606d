-- One row per visitor and finished visit.
with events as (
    select * from {{ ref('liftwell', 'visit_events') }}
)

select
    visitor_id,
    visit_id,
    min(event_at) as started_at,
    max(event_at) as ended_at,
    max(event_at) + interval 30 minute as closed_at,
    {{ dbt.datediff('min(event_at)', 'max(event_at)', 'second') }} as seconds,
    count(*) as events,
    count(*) filter (where event_name in ('page_view', 'screen_view')) as page_views
from events
group by visitor_id, visit_id
having closed_at < {{ liftwell.time_in(ref('liftwell', 'feed_reach'), 'events_end_at') }}
