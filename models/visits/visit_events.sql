-- One row per event, under the id of its person and with a visit. Where the feed names no visit,
-- one starts after half an hour of silence.
{{ config(materialized='replaced_view') }}

with events as (
    select * from {{ ref('liftwell', 'events') }}
),

links as (
    select * from {{ ref('liftwell', 'person_links') }}
    where reason is null
),

stitched as (
    select
        events.*,
        coalesce(links.user_id, events.visitor_id) as _person_id
    from events
    left join links on events.visitor_id = links.anonymous_id
),

gaps as (
    select
        *,
        lag(event_at) over (partition by _person_id, visit_id order by event_at) as _previous_at
    from stitched
),

starts as (
    select
        *,
        max(case when _previous_at is null or event_at > _previous_at + interval 30 minute then event_at end)
            over (partition by _person_id, visit_id order by event_at) as _resumed_at
    from gaps
)

select
    * except (visitor_id, visit_id, _person_id, _previous_at, _resumed_at),
    _person_id as visitor_id,
    coalesce(visit_id, concat(_person_id, ' ', cast(_resumed_at as string))) as visit_id
from starts
