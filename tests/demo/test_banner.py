def test_the_bandit_settles_on_the_best_banner(demo):
    rows = demo.query("select * from allocations where experiment = 'banner' order by weight desc")
    assert (rows[0]["variant"], rows[0]["reason"]) == ("free_delivery", None)
    assert rows[0]["weight"] > 0.8
    assert sum(row["regret_avoided"] for row in rows) > 0
