-- One row: the size of the graph, and how well the clusters on offer keep friends together.
with nodes as (
    select distinct
        node,
        visitor_id
    from {{ ref('liftwell', 'network_ids') }}
    where graph = 0
),

-- Someone who came after the clusters were recorded is alone.
members as (
    select
        nodes.node,
        min(nodes.node) over (partition by coalesce(offered.cluster_id, nodes.visitor_id)) as label
    from nodes
    left join {{ ref('liftwell', 'visitor_clusters') }} as offered on nodes.visitor_id = offered.visitor_id
),

sizes as (
    select count(*) as members from members
    group by label
),

clusters as (
    select
        coalesce(sum(members), 0) as visitors,
        count(*) as clusters,
        max(members) as largest_cluster,
        median(members) as median_cluster
    from sizes
),

edges as (
    select
        count(*) filter (where links.node <> links.friend) as edges,
        count(*) filter (where links.node <> links.friend and own.label = theirs.label) as edges_inside,
        coalesce(sum(links.row_count - 1) filter (where links.node <> links.friend), 0) as repeated_rows,
        coalesce(sum(links.row_count) filter (where links.node = links.friend), 0) as self_link_rows
    from {{ ref('liftwell', 'network_links') }} as links
    inner join members as own on links.node = own.node
    inner join members as theirs on links.friend = theirs.node
)

select
    clusters.*,
    edges.*,
    edges.edges_inside / nullif(edges.edges, 0) as share_inside,
    case
        when edges.edges = 0 then 'no_edges'
        when share_inside < 0.5 then 'most_edges_cut'
    end as reason
from clusters
cross join edges
