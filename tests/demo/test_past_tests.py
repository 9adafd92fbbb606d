import pytest

from demo.past_tests import TESTS, TRUE_LIFT_SCALE, TRUE_RATE_PRIOR


def test_the_priors_behind_the_past_tests_are_recovered(demo):
    prior = demo.row("priors", experiment="checkout", metric="conversion")
    assert prior["past_experiments"] == TESTS
    assert prior["rate_mean"] == pytest.approx(TRUE_RATE_PRIOR[0] / sum(TRUE_RATE_PRIOR), rel=0.06)
    assert prior["lift_scale"] == pytest.approx(TRUE_LIFT_SCALE, rel=0.3)


def test_the_winning_checkout_is_shrunken(demo):
    keys = {"experiment": "checkout", "metric": "conversion", "variant": "no_coupon_field"}
    assert (
        0 < demo.row("posteriors", **keys)["shrunken_lift"] < demo.row("experiment_results", **keys)["lift"]
    )
