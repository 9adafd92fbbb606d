-- One row per pair of nodes with an edge in either direction, the lower node first.
{{ config(materialized='by_graph') }}

select
    least(visitors.node, friends.node) as node,
    greatest(visitors.node, friends.node) as friend,
    cast(count(*) as int) as row_count
from {{ ref('liftwell', 'edges') }} as edges
inner join {{ ref('liftwell', 'network_ids') }} as visitors on edges.visitor_id = visitors.edge_id
inner join {{ ref('liftwell', 'network_ids') }} as friends
    on edges.friend_id = friends.edge_id and visitors.graph = friends.graph
inner join {{ ref('liftwell', 'graph_version') }} as graphs on visitors.graph = graphs.graph
where edges.linked_at is null or edges.linked_at < graphs.ends_at
group by all
