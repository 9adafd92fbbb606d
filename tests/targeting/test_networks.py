from collections import Counter

import duckdb
import numpy as np

from demo.network import cluster_ids, edges_of, friendships
from liftwell.dbt_run import run_dbt
from tests.workspaces import Workspace


def test_clusters_ignore_the_order_and_direction_of_edges():
    rng = np.random.default_rng(1)
    pairs = friendships(rng, communities=20)
    assert cluster_ids(edges_of(pairs)) == cluster_ids(edges_of(rng.permutation(pairs[::-1], axis=1)))


def test_no_cluster_passes_a_hundredth_of_the_nodes():
    star = np.stack([np.zeros(999, dtype=int), np.arange(1, 1000)])
    assert max(Counter(cluster_ids(edges_of(star)).values()).values()) == 10


def test_clusters_are_kept_until_the_graph_changes(tmp_path):
    feeds = [{"type": kind, "path": f"{kind}.csv"} for kind in ("edges", "identities")]
    workspace = Workspace(tmp_path, feeds=feeds)

    def clusters(edges, links):
        workspace.write_rows("edges.csv", "visitor_id friend_id", edges)
        workspace.write_rows("identities.csv", "anonymous_id user_id", links)
        run_dbt(tmp_path, ["run", "--select", "+visitor_clusters"])
        found = {row["visitor_id"]: row["cluster_id"] for row in workspace.warehouse("from visitor_clusters")}
        with duckdb.connect(tmp_path / "warehouse.duckdb") as warehouse:
            warehouse.execute("update main_liftwell.propagated_clusters set cluster_id = 'kept'")
        return found

    assert clusters(["ab", "cd"], ["xy"]) == {"a": "a", "b": "a", "c": "c", "d": "c"}
    assert set(clusters(["cd", "ab"], ["xy", "zy"]).values()) == {"kept"}
    assert clusters(["ab", "cd"], ["cy"]) == {"a": "a", "b": "a", "d": "d", "y": "d"}
    assert clusters(["ab"], []) == {"a": "a", "b": "a"}
