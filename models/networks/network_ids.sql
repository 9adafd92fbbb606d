-- One row per id in the edges. Its person is a node, and nodes are numbered in the order of their hashes.
-- depends_on: {{ ref('liftwell', 'graph_version') }}
{{ config(materialized='by_graph') }}

with ids as (
    select distinct unnest([visitor_id, friend_id]) as edge_id
    from {{ ref('liftwell', 'edges') }}
),

people as (
    select
        ids.edge_id,
        coalesce(links.user_id, ids.edge_id) as visitor_id
    from ids
    left join {{ ref('liftwell', 'person_links') }} as links
        on ids.edge_id = links.anonymous_id and links.reason is null
)

select
    edge_id,
    visitor_id,
    md5_number_lower(visitor_id) as draw,
    cast(dense_rank() over (order by draw, visitor_id) as int) as node
from people
