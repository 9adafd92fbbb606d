-- One row per id: when the person behind it was first seen. It reads all history, so only `new_visitor` pays for it.
{{ config(enabled='new_visitor' in liftwell.planned('attributes', 'attribute')) }}

with links as (
    select * from {{ ref('liftwell', 'reduced_links') }}
),

people as (
    select
        coalesce(links.user_id, events.visitor_id) as visitor_id,
        min(events.event_at) as event_at
    from {{ ref('liftwell', 'events') }} as events
    left join links on events.visitor_id = links.anonymous_id
    group by all
)

select * from people
union all
select
    links.anonymous_id as visitor_id,
    people.event_at
from links
inner join people on links.user_id = people.visitor_id
