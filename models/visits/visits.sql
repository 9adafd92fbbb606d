-- One row per visitor and finished visit.
{{ config(materialized='by_inputs') }}

with pieces as (
    {{ liftwell.in_visits(ref('liftwell', 'visit_pieces'), 'started_at', 'ended_at') }}
),

visits as (
    select
        visitor_id,
        visit_id,
        min(started_at) as started_at,
        max(ended_at) as ended_at,
        max(ended_at) + interval 30 minute as closed_at,
        cast(sum(events) as bigint) as events,
        cast(sum(page_views) as bigint) as page_views
    from pieces
    group by visitor_id, visit_id
)

select
    *,
    {{ liftwell.seconds_between('started_at', 'ended_at') }} as seconds -- noqa: LT05
from visits
where closed_at < {{ liftwell.time_in(ref('liftwell', 'feed_reach'), 'events_end_at') }}
