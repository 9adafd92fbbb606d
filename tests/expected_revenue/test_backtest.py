import numpy as np
import pyarrow as pa
import pytest

from stats_py.expected_revenue.backtest import compare_lifts, model_error, rank_proxies, systematic_sd

GAPS = np.array([0.04, -0.03, 0.05, -0.02, 0.01])


def arm(variant, proxy, revenue, **changes):
    return {
        "experiment": "offer",
        "variant": variant,
        "is_control": variant == "A",
        "period": 0,
        "proxy": "expected_revenue",
        "days_to_wait": 7,
        "model_version": 1,
        "used_in_training": False,
        "units": 10_000,
        "visitors": 10_000,
        "payers": 1000,
        "mean_proxy": float(proxy),
        "mean_revenue": float(revenue),
        "var_proxy": proxy**2 * 1.0,
        "var_revenue": revenue**2 * 1.5,
        "covariance": proxy * revenue * 1.0,
        **changes,
    }


def compare(*arms):
    return compare_lifts(pa.Table.from_pylist(list(arms)))


def experiments(gaps):
    return [
        arm(variant, proxy, 10, experiment=f"test_{number}")
        for number, gap in enumerate(gaps)
        for variant, proxy in (("A", 10), ("B", 10 * np.exp(gap)))
    ]


def test_systematic_error_with_equal_variances_has_a_closed_form():
    assert systematic_sd(GAPS, np.full(5, 0.0001)) == pytest.approx((0.031623, 0.047412), abs=1e-6)


def test_gaps_that_sampling_explains_leave_no_systematic_error():
    assert systematic_sd(GAPS, np.full(5, 0.01)) == (0, 0)


def test_lifts_and_the_error_of_their_gap():
    (row,) = compare(arm("A", 10, 20), arm("B", 11, 19)).to_pylist()
    assert (row["proxy_lift"], row["revenue_lift"]) == pytest.approx((0.1, -0.05))
    assert row["gap"] == pytest.approx(np.log(1.1 / 0.95))
    assert row["gap_standard_error"] == pytest.approx(np.sqrt(2 * (1 + 1.5 - 2) / 10_000))


def test_a_ramp_during_a_rising_baseline_shows_no_lift():
    small = {"units": 1000, "visitors": 1000}
    rows = arm("A", 10, 10), arm("B", 10, 10, **small), arm("A", 20, 20, period=1), arm("B", 20, 20, period=1)
    (row,) = compare(*rows).to_pylist()
    assert (row["proxy_lift"], row["revenue_lift"]) == pytest.approx((0, 0))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"used_in_training": True}, "used_in_training"),
        ({"payers": 29}, "too_few_payers"),
        ({"mean_proxy": 0.0}, "mean_not_positive"),
    ],
)
def test_an_unfit_experiment_is_listed_with_a_reason_and_not_counted(changes, reason):
    comparisons = compare(arm("A", 10, 20, **changes), arm("B", 11, 19, **changes))
    assert comparisons.select(["gap", "reason"]).to_pylist() == [{"gap": None, "reason": reason}]
    assert rank_proxies(comparisons)["experiments"].to_pylist() == [0]


def test_five_experiments_give_the_upper_limit():
    sd, note = model_error(rank_proxies(compare(*experiments(GAPS))))
    assert sd == pytest.approx(0.047412, abs=1e-6)
    assert "4.7%, from 5 matured" in note


def test_more_treatments_do_not_make_up_for_too_few_experiments():
    comparisons = compare(*experiments(GAPS[:4]), arm("C", 12, 10, experiment="test_0"))
    sd, note = model_error(rank_proxies(comparisons))
    assert sd == 0.03
    assert "assumed" in note


def test_no_matured_experiment_gives_empty_tables_and_the_assumed_error():
    comparisons = compare_lifts(pa.Table.from_pylist([arm("A", 1, 1)]).slice(0, 0))
    assert comparisons.schema == compare(*experiments(GAPS)).schema
    assert model_error(rank_proxies(comparisons))[0] == 0.03
