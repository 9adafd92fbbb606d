-- One row per graph and person in its edges, with the cluster that label propagation puts them in.
-- Each round, a hashed half of the nodes propose their friends' commonest label: if all moved at once, neighbours
-- would swap labels for ever. A label admits them in hash order, up to a hundredth of the nodes.
{{ config(materialized='by_graph') }}

with recursive nodes as (
    select distinct
        graph,
        node,
        visitor_id,
        draw
    from {{ ref('liftwell', 'network_ids') }}
),

friends as not materialized (
    select
        node,
        friend
    from {{ ref('liftwell', 'network_links') }}
    where node <> friend
    union all
    select
        friend as node,
        node as friend
    from {{ ref('liftwell', 'network_links') }}
    where node <> friend
),

labels as (
    select
        0 as round,
        node,
        draw,
        greatest(count(*) over (partition by graph) // 100, 2) as capacity,
        node as label
    from nodes

    union all

    (
        with votes as (
            select
                friends.node,
                theirs.label,
                count(*) as votes
            from friends
            inner join labels as theirs on friends.friend = theirs.node
            where friends.node in (
                select labels.node from labels
                where (labels.draw >> labels.round) & 1 = 1
            )
            group by friends.node, theirs.label
        ),

        -- Scrambling the labels anew each round breaks ties without favouring any.
        proposals as (
            select
                node,
                max_by(
                    label,
                    (votes << 32) + xor(label & 4294967295, (select (max(round) * 2654435761) % 2147483648 from labels))
                ) as label
            from votes
            group by node
        ),

        sizes as (
            select
                label,
                count(*) as members
            from labels
            group by label
        ),

        moves as (
            select
                proposals.node,
                proposals.label
            from proposals
            inner join labels as own on proposals.node = own.node and proposals.label <> own.label
            inner join sizes on proposals.label = sizes.label
            qualify
                sizes.members + row_number() over (partition by proposals.label order by proposals.node)
                <= own.capacity
        )

        select
            labels.round + 1 as round,
            labels.node,
            labels.draw,
            labels.capacity,
            coalesce(moves.label, labels.label) as label
        from labels
        left join moves on labels.node = moves.node
        where labels.round < 20
    )
)

select
    nodes.graph,
    nodes.visitor_id,
    min(nodes.visitor_id) over (partition by labels.label) as cluster_id
from labels
inner join nodes on labels.node = nodes.node
where labels.round = 20
