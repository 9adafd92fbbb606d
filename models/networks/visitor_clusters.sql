-- One row per person in the edges, with the cluster to assign them by.
select
    visitor_id,
    cluster_id
from {{ ref('liftwell', 'network_clusters') }}
where experiment is null
