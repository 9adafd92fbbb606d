-- One row per graph to find clusters in: the edges dated before ends_at, or with no date. All have one version, which
-- changes with the edges, and with the identity links of the ids in them.
with links as (
    select * from {{ ref('liftwell', 'person_links') }}
    where reason is null
),

graphs as (
    select
        0 as graph,
        timestamp '9999-01-01' as ends_at
    union all
    select
        graph,
        starts_at as ends_at
    from {{ ref('liftwell', 'network_experiments') }}
    where graph > 0
),

checksums as (
    select feed_days.checksum
    from {{ ref('liftwell', 'feed_days') }} as feed_days
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
    where feed_days.kind = 'edges' and coalesce(feed_days.last_at < reach.as_of, true)

    union all

    select {{ liftwell.checksum(['graph', 'ends_at']) }} as checksum from graphs

    union all

    select {{ liftwell.checksum(['anonymous_id', 'user_id']) }} as checksum
    from links
    where anonymous_id in (
        select unnest([edges.visitor_id, edges.friend_id]) from {{ ref('liftwell', 'edges') }} as edges
    )
)

select
    *,
    (select 'graph ' || sum(checksums.checksum) from checksums) as graph_version
from graphs
