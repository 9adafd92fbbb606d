models:
  - name: network_summary
    description: >
      One row: the graph in the edges feed, and how well its clusters keep friends together. A test by cluster
      misses the spillover along the edges between clusters.
    columns:
      - {name: visitors, data_type: bigint, description: People in the edges.}
      - {name: edges, data_type: bigint, description: Pairs of people with an edge in either direction.}
      - {name: edges_inside, data_type: bigint, description: Pairs who are in the same cluster.}
      - {name: share_inside, data_type: double, description: Their share of all pairs.}
      - {name: reason, data_type: varchar, description: "`no_edges`, or `most_edges_cut` when under half are inside."}
      - {name: clusters, data_type: bigint, description: How many clusters there are.}
      - {name: largest_cluster, data_type: bigint, description: People in the largest cluster.}
      - {name: median_cluster, data_type: double, description: People in the median cluster.}
      - {name: repeated_rows, data_type: bigint, description: Rows left out because their pair was already counted.}
      - {name: self_link_rows, data_type: bigint, description: Rows left out because both ends are the same person.}
