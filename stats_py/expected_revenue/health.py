"""Watching a model week by week: actual over predicted revenue once known, and drift in scores until then."""

import numpy as np
import pyarrow as pa

from stats_py.arrays import Floats
from stats_py.comparison import normal_critical
from stats_py.expected_revenue.backtest import MIN_PAYERS
from stats_py.expected_revenue.diagnostics import population_stability
from stats_py.missing import all_reasons, first_reason, is_given, only
from stats_py.moments import VARIABLES, Moments, W, Y
from stats_py.tables.columns import columns_of, floats, to_table

TOLERANCE = 0.05
DRIFT_LIMIT = 0.25
# Chance alone gives a stability index of about 9/n.
MIN_DRIFT_TRIALS = 100


def cohort_health(cohorts: pa.Table) -> pa.Table:
    """Add the ratio, its 95% interval, the drift and any alert to each cohort's totals."""
    moments = _matured(cohorts)
    reason = first_reason(
        {
            "not_mature": moments.units == 0,
            "too_few_payers": moments.nonzero_units < MIN_PAYERS,
            "mean_not_positive": moments.mean[:, W] <= 0,
        }
    )
    ratio = only(~is_given(reason), moments.ratio)
    margin = normal_critical(0.05) * np.sqrt(moments.ratio_variance)
    drift = only(floats(cohorts, "trials") >= MIN_DRIFT_TRIALS, _drift(cohorts))
    alerts = {"miscalibrated": np.abs(ratio - 1) - margin > TOLERANCE, "drift": drift > DRIFT_LIMIT}
    return to_table(
        {
            **columns_of(cohorts),
            "actual_over_predicted": ratio,
            "actual_over_predicted_low": ratio - margin,
            "actual_over_predicted_high": ratio + margin,
            "drift": drift,
            "alert": all_reasons(alerts),
            "reason": reason,
        }
    )


def _matured(cohorts: pa.Table) -> Moments:
    """Return the moments of actual revenue over expected, among the trials that have both."""

    def column(name: str) -> Floats:
        return np.nan_to_num(floats(cohorts, name))

    trials = column("matured_trials")
    mean = np.zeros((len(trials), len(VARIABLES)))
    covariance = np.zeros((*mean.shape, len(VARIABLES)))
    mean[:, Y], mean[:, W] = column("mean_actual_revenue"), column("mean_matured_score")
    covariance[:, Y, Y], covariance[:, W, W] = column("var_actual_revenue"), column("var_matured_score")
    covariance[:, Y, W] = covariance[:, W, Y] = column("covariance")
    return Moments(trials, trials, column("payers"), mean, covariance * (trials - 1)[:, None, None])


def _drift(cohorts: pa.Table) -> Floats:
    """Return the stability index of each cohort that has counts by bin."""
    pairs = zip(cohorts["trials_by_bin"].to_pylist(), cohorts["reference_by_bin"].to_pylist(), strict=True)
    return np.array(
        [population_stability(np.array(now), np.array(then)) if now else np.nan for now, then in pairs], float
    )
