import pytest


def result(demo, experiment, metric):
    return demo.row("experiment_results", experiment=experiment, metric=metric, variant="new")


def test_more_trials_start_but_revenue_falls(demo):
    assert result(demo, "no_card_trial", "trial_started")["verdict"] == "better"
    assert result(demo, "no_card_trial", "expected_revenue")["verdict"] == "worse"
    realised = demo.row("expected_revenue_backtests", experiment="no_card_trial", proxy="expected_revenue")
    assert realised["revenue_lift"] < -0.3


def test_the_recent_test_is_decided_after_a_week_with_trend_and_segments(demo):
    assert result(demo, "guided_setup", "expected_revenue")["verdict"] == "better"
    where = "where experiment = 'guided_setup' and metric = 'expected_revenue' and variant = 'new'"
    assert len(demo.query(f"select * from segment_results {where} and lift > 0")) == 2
    [first] = demo.query(f"select min(date)::text as date from daily_results {where} and visitors > 0")
    assert first["date"] == "2025-06-09"


def test_the_back_test_repeats_the_lifts_of_the_common_path(demo):
    backtests = demo.query("select * from expected_revenue_backtests where proxy = 'expected_revenue'")
    assert len(backtests) == 6
    for row in backtests:
        assert row["proxy_lift"] == pytest.approx(result(demo, row["experiment"], "expected_revenue")["lift"])


def test_expected_revenue_follows_revenue_more_closely_than_activity_does(demo):
    error = {row["proxy"]: row["model_error_sd"] for row in demo.query("from expected_revenue_proxies")}
    assert len(error) == 5
    assert error["expected_revenue"] < error["activity_7_days"] / 2
