-- One row per graph and id in its edges. Its person is a node. A node's number holds its graph in the upper half,
-- and its rank by hash in the lower, so a graph has the same clusters alone as beside others.
{{ config(materialized='by_graph') }}

with graphs as (
    select * from {{ ref('liftwell', 'graph_version') }}
),

ids as (
    select distinct
        graphs.graph,
        unnest([edges.visitor_id, edges.friend_id]) as edge_id
    from {{ ref('liftwell', 'edges') }} as edges
    inner join graphs on coalesce(edges.linked_at, timestamp '-infinity') < graphs.ends_at
),

links as (
    select distinct
        graphs.graph,
        anonymous_id,
        user_id
    from {{ ref('liftwell', 'person_links') }} as links
    inner join {{ ref('liftwell', 'identities') }} as identities using (anonymous_id, user_id)
    inner join graphs on coalesce(identities.linked_at, timestamp '-infinity') < graphs.ends_at
    where links.reason is null and anonymous_id in (select ids.edge_id from ids)
),

people as (
    select
        ids.graph,
        ids.edge_id,
        coalesce(links.user_id, ids.edge_id) as visitor_id
    from ids
    left join links on ids.graph = links.graph and ids.edge_id = links.anonymous_id
)

select
    graph,
    edge_id,
    visitor_id,
    md5_number_lower(visitor_id) as draw,
    (cast(graph as bigint) << 32) + dense_rank() over (partition by graph order by draw, visitor_id) as node
from people
