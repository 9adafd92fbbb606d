-- One row per event, from every feed, with the feeds' other columns passed through.
{{ config(materialized='replaced_view') }}

with delivered as (
    {{ liftwell.feed_rows('events', before='events_end_at') }}
)

select delivered.* except (_origin)
from delivered
anti join {{ ref('liftwell', 'repeated_events') }} as repeated
    on
        delivered.event_id = repeated.event_id
        and delivered.visitor_id = repeated.visitor_id
        and delivered.event_name is not distinct from repeated.event_name

union all

select * except (_origin, _is_first)
from {{ ref('liftwell', 'repeated_events') }}
where _is_first
