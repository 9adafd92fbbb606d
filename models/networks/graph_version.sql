-- One row. It changes with the edges, and with the identity links of the ids in them.
with links as (
    select * from {{ ref('liftwell', 'person_links') }}
    where reason is null
),

checksums as (
    select checksum from {{ ref('liftwell', 'feed_days') }}
    where kind = 'edges'

    union all

    select {{ liftwell.checksum(['anonymous_id', 'user_id']) }} as checksum
    from links
    where anonymous_id in (
        select unnest([edges.visitor_id, edges.friend_id]) from {{ ref('liftwell', 'edges') }} as edges
    )
)

select 'graph ' || coalesce(sum(checksum), 0) as graph_version
from checksums
