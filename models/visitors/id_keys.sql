-- One row per id that an exposed person goes by, in any feed or metric.
{{ config(materialized='replaced_view') }}

with links as (
    select * from {{ ref('liftwell', 'reduced_links') }}
)

select
    people.visitor_id,
    people.visitor_key
from {{ ref('liftwell', 'visitor_keys') }} as people
anti join links on people.visitor_id = links.anonymous_id

union all

select
    links.anonymous_id as visitor_id,
    people.visitor_key
from links
inner join {{ ref('liftwell', 'visitor_keys') }} as people on links.user_id = people.visitor_id
