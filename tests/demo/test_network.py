from pytest import approx

from demo.network import COMMUNITIES, DIRECT_EFFECT, MEMBERS, SPILLOVER


def test_clusters_keep_most_friends_together(demo):
    summary = demo.row("network_summary")
    assert summary["visitors"] == COMMUNITIES * MEMBERS
    assert summary["share_inside"] == approx(0.8, abs=0.03)


def test_the_test_by_cluster_sees_the_spillover(demo):
    row = demo.row("experiment_results", experiment="group_chat", metric="messages", variant="on")
    assert row["verdict"] == "better"
    assert DIRECT_EFFECT < row["difference_low"] < DIRECT_EFFECT + 0.8 * SPILLOVER < row["difference_high"]
