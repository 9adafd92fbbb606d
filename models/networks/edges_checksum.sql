-- One row. It changes with the edges, and with the identity links of the ids in them.
{{ config(materialized='by_inputs') }}

with edges as not materialized (
    select * from {{ ref('liftwell', 'edges') }}
),

checksums as (
    select {{ liftwell.checksum(['visitor_id', 'friend_id', 'linked_at']) }} as checksum from edges

    union all

    select {{ liftwell.checksum(['anonymous_id', 'user_id']) }} as checksum
    from {{ ref('liftwell', 'person_links') }}
    where reason is null and anonymous_id in (select unnest([edges.visitor_id, edges.friend_id]) from edges)
)

select coalesce(sum(checksum), 0) as checksum
from checksums
