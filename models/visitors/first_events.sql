-- One row per id: when the person behind it was first seen, and when the id itself was.
-- Events before the first changed day are not read again.
{{ config(materialized='by_inputs', enabled='new_visitor' in liftwell.planned('attributes', 'attribute')) }}
{% set changes = liftwell.changes_since(this) %}

with links as (
    select * from {{ ref('liftwell', 'person_links') }}
    where reason is null
),

seen as (
    select
        visitor_id,
        event_at
    from {{ ref('liftwell', 'events') }}
    {% if changes.days is not none %}
    {% set unchanged_through = liftwell.last_time_before('events', 'least' ~ liftwell.dates(changes.days)) %}
    where event_at > {{ unchanged_through }}
    union all
    select
        visitor_id,
        own_event_at as event_at
    from {{ this }}
    where own_event_at <= {{ unchanged_through }}
    {% endif %}
    -- A person may have no event under their own id, nor a device under its.
    union all
    select
        {{ liftwell.each(liftwell.list_of(['anonymous_id', 'user_id'])) }} as visitor_id,
        null as event_at
    from links
),

ids as (
    select
        visitor_id,
        min(event_at) as own_event_at
    from seen
    group by visitor_id
),

devices as (
    select
        links.user_id,
        min(ids.own_event_at) as event_at
    from ids
    inner join links on ids.visitor_id = links.anonymous_id
    group by links.user_id
),

people as (
    select
        devices.user_id,
        least(devices.event_at, ids.own_event_at) as event_at
    from ids
    inner join devices on ids.visitor_id = devices.user_id
)

select
    ids.visitor_id,
    ids.own_event_at,
    coalesce(people.event_at, ids.own_event_at) as event_at
from ids
left join links on ids.visitor_id = links.anonymous_id
left join people on coalesce(links.user_id, ids.visitor_id) = people.user_id
