-- One row per id, visit of the feed's own, and half hour on the clock. No silence within one is long enough to end
-- a visit, so visits can be put together from these, whoever the id later turns out to be.
{{ config(materialized='by_inputs', meta={'by_date': true}) }}

select
    {{ liftwell.local_date('event_at') }} as date,
    visitor_id,
    visit_id,
    min(event_at) as started_at,
    max(event_at) as ended_at,
    count(*) as events,
    count(*) filter (where event_name in ('page_view', 'screen_view')) as page_views
from {{ liftwell.events_on(liftwell.changes_since(this).days, ref('liftwell', 'events')) }}
group by
    {{ liftwell.local_date('event_at') }},
    visitor_id,
    visit_id,
    date_trunc('hour', event_at),
    extract(minute from event_at) < 30
