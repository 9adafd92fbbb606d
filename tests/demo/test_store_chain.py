from demo.store_chain import TRUE_LIFT


def test_the_pilot_finds_the_true_lifts(demo):
    truths = {"turnover": TRUE_LIFT, "average_check": TRUE_LIFT, "margin": TRUE_LIFT, "traffic": 0}
    for metric, truth in truths.items():
        row = demo.row("pilot_results", pilot="shelf_move", metric=metric, is_default=True)
        assert row["lift_low"] < truth < row["lift_high"]
    verdict = demo.row("pilot_results", pilot="shelf_move", is_primary=True, is_default=True)
    assert (verdict["verdict"], verdict["flags"]) == ("better", "pilot_store_gaps")
    assert verdict["method"] == demo.row("pilot_validation", pilot="shelf_move", is_frozen=True)["method"]
