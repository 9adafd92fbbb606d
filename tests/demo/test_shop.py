import pytest

from demo import shop
from liftwell.standard_metrics import standard_metrics


def result(demo, metric, variant):
    return demo.row("experiment_results", experiment="checkout", metric=metric, variant=variant)


def test_the_adobe_delivery_gives_every_visitor(demo):
    assert (
        sum(result(demo, "conversion", variant)["visitors"] for variant in shop.TRUE_LIFTS) == shop.VISITORS
    )


def test_the_intervals_hold_the_true_lifts(demo):
    for variant, lifts in list(shop.TRUE_LIFTS.items())[1:]:
        row = result(demo, "conversion", variant)
        assert row["lift_low"] < sum(lifts) / 2 < row["lift_high"]
    verdicts = [
        result(demo, "conversion", variant)["verdict"] for variant in ("no_coupon_field", "forced_sign_up")
    ]
    assert verdicts == ["better", "worse"]


def test_one_variant_wins_on_mobile_alone(demo):
    where = {"experiment": "checkout", "metric": "conversion", "variant": "wallet_first"}
    desktop, mobile = (
        demo.row("segment_results", segment=device, **where) for device in ("desktop", "mobile")
    )
    assert desktop["lift_low"] < 0 < mobile["lift_low"]


def test_every_ready_made_metric_appears(demo):
    query = "select metric from experiment_results where experiment = 'checkout' and mean > 0"
    categories = "select metric from category_results where experiment = 'checkout'"
    assert {row["metric"] for row in demo.query(f"{query} union {categories}")} >= set(standard_metrics())
    assert result(demo, "renewal", "current")["mean"] == pytest.approx(shop.RENEWAL_RATE, abs=0.04)
    assert result(demo, "bounce", "forced_sign_up")["lift_low"] > 0
    assert result(demo, "nps", "forced_sign_up")["difference_high"] < 0
