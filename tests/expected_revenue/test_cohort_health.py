import numpy as np
import pyarrow as pa
import pytest

from stats_py.expected_revenue.health import cohort_health

COHORT = {
    "trials": 400,
    "matured_trials": 400,
    "payers": 100,
    "mean_actual_revenue": 10.0,
    "mean_matured_score": 10.0,
    "var_actual_revenue": 400.0,
    "var_matured_score": 100.0,
    "covariance": 100.0,
    "trials_by_bin": [200, 200],
    "reference_by_bin": [500, 500],
}


def health(**changes):
    return cohort_health(pa.Table.from_pylist([COHORT, COHORT | changes])).to_pylist()[1]


def test_the_interval_allows_for_the_covariance_of_revenue_and_score():
    row = health()
    margin = 1.959964 * np.sqrt((400 - 2 * 100 + 100) / 400) / 10
    assert row["actual_over_predicted_low"] == pytest.approx(1 - margin)
    assert row["actual_over_predicted_high"] == pytest.approx(1 + margin)
    assert (row["drift"], row["alert"], row["reason"]) == (0, None, None)


@pytest.mark.parametrize(
    ("changes", "alert"),
    [
        ({"mean_actual_revenue": 8.0}, None),  # below 1, but the interval reaches 0.95
        ({"mean_actual_revenue": 7.0}, "miscalibrated"),
        ({"mean_actual_revenue": 13.0}, "miscalibrated"),
        ({"trials_by_bin": [320, 80]}, "drift"),
        ({"trials_by_bin": [40, 10], "trials": 50}, None),
        ({"trials_by_bin": None}, None),
    ],
)
def test_alerts(changes, alert):
    assert health(**changes)["alert"] == alert


def test_a_young_cohort_has_drift_but_no_ratio():
    unknown = dict.fromkeys(["mean_actual_revenue", "mean_matured_score", "var_actual_revenue", "covariance"])
    row = health(matured_trials=0, payers=0, **unknown)
    assert (row["actual_over_predicted"], row["reason"], row["drift"]) == (None, "not_mature", 0)
