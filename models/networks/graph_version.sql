-- One row per graph to find clusters in: the edges dated before ends_at, or with no date. All share one version.
with graphs as (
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

cuts as (
    select {{ liftwell.checksum(['graph', 'ends_at']) }} as checksum from graphs
)

select
    graphs.*,
    '{{ liftwell.plan("feeds_version") }} ' || (edges.checksum + cuts.checksum) as graph_version
from graphs
cross join cuts
cross join {{ ref('liftwell', 'edges_checksum') }} as edges
