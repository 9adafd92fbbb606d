"""How far the lift in an early measure lay from the lift in revenue, over matured experiments."""

import numpy as np
import pyarrow as pa
from scipy.special import chdtri

from stats_py.arrays import Floats
from stats_py.groups import group_sum, group_total
from stats_py.missing import divide, first_reason, is_given, only, quietly
from stats_py.roots import find_root
from stats_py.tables.columns import (
    columns_of,
    distinct,
    equals,
    flags,
    floats,
    group_ids,
    matching_rows,
    texts,
    to_table,
)

EXPECTED_REVENUE = "expected_revenue"
MIN_EXPERIMENTS = 5
MIN_PAYERS = 30  # with fewer, revenue is too skewed for a normal interval
ASSUMED_SD = 0.03
# A few experiments pin the error down loosely, so intervals use its 80% upper confidence limit.
UPPER_LIMIT_CONFIDENCE = 0.8


def systematic_sd(gaps: Floats, variances: Floats, weights: Floats | float = 1.0) -> tuple[float, float]:
    """Return the estimate and the upper limit of the spread in gaps that sampling does not explain.

    Gaps are taken about 0, not about their mean, so a steady bias counts as error. The weights of one
    experiment's gaps add up to 1.
    """
    weights = np.broadcast_to(weights, gaps.shape)
    squares = weights * gaps**2
    targets = np.array([weights.sum(), chdtri(weights.sum(), UPPER_LIMIT_CONFIDENCE)])

    def excess(variance: Floats, target: Floats) -> Floats:
        return np.sum(squares / np.maximum(variances + variance[:, None], 1e-12), axis=1) - target

    # There is no root when sampling explains the gaps.
    roots = find_root(excess, np.zeros(2), 2 * squares.sum() / targets, targets)
    estimate, upper_limit = np.sqrt(np.nan_to_num(roots))
    return float(estimate), float(upper_limit)


@quietly
def compare_lifts(moments: pa.Table) -> pa.Table:
    """Return one row per experiment, treatment and proxy, with its lift and the lift in revenue.

    `moments` has a row per experiment, variant, period and proxy. Periods are weighted by their size, the
    same in both arms, so that a ramp during a drifting baseline biases neither lift.
    """
    is_control = flags(moments, "is_control")
    treatments, controls = moments.filter(~is_control), moments.filter(is_control)
    rows, control_rows = matching_rows(treatments, controls, ["experiment", "period", "proxy"])
    treated, control = treatments.take(rows), controls.take(control_rows)
    keys = ["experiment", "variant", "proxy"]
    group = group_ids(treated, keys)
    size = floats(treated, "visitors") + floats(control, "visitors")
    weight = size / group_total(size, group)

    def summarise(arm: pa.Table) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the means per visitor, and the variances of the proxy's log mean and of the log ratio."""
        units = floats(arm, "units")
        scale = weight * units / floats(arm, "visitors")
        proxy, revenue = (group_sum(scale * floats(arm, f"mean_{x}"), group) for x in ("proxy", "revenue"))
        var_proxy, var_revenue, covariance = (
            group_sum(scale**2 * np.nan_to_num(floats(arm, name)) / units, group)
            for name in ("var_proxy", "var_revenue", "covariance")
        )
        own = var_proxy / proxy**2
        return proxy, revenue, own, own + var_revenue / revenue**2 - 2 * covariance / (proxy * revenue)

    proxy_t, revenue_t, own_t, gap_t = summarise(treated)
    proxy_c, revenue_c, own_c, gap_c = summarise(control)
    comparisons = distinct(treated, keys)
    payers = np.minimum(*(group_sum(floats(arm, "payers"), group) for arm in (treated, control)))
    positive = np.min([proxy_t, revenue_t, proxy_c, revenue_c], axis=0) > 0
    reason = first_reason(
        {
            "used_in_training": flags(comparisons, "used_in_training"),
            "too_few_payers": payers < MIN_PAYERS,
            "mean_not_positive": ~positive,
        }
    )
    usable = ~is_given(reason)
    return to_table(
        {
            **columns_of(comparisons, [*keys, "model_version", "days_to_wait"]),
            "visitors": group_sum(size, group).astype(np.int64),
            "proxy_lift": only(usable, proxy_t / proxy_c - 1),
            "proxy_standard_error": only(usable, np.sqrt(own_t + own_c)),
            "revenue_lift": only(usable, revenue_t / revenue_c - 1),
            "gap": only(usable, np.log(proxy_t / proxy_c * revenue_c / revenue_t)),
            "gap_standard_error": only(usable, np.sqrt(np.maximum(gap_t + gap_c, 0))),
            "reason": reason,
        }
    )


def rank_proxies(comparisons: pa.Table) -> pa.Table:
    """Return one row per proxy: how long it takes, and how well its lifts agreed with revenue's."""
    proxies = distinct(comparisons, ["proxy"])
    usable = comparisons.filter(~is_given(texts(comparisons, "reason")))
    rows = [_agreement(usable.filter(equals(usable, "proxy", name))) for name in texts(proxies, "proxy")]
    columns = {name: np.array([row.get(name, np.nan) for row in rows], dtype=float) for name in _AGREEMENT}
    return to_table(
        {
            **columns_of(proxies, ["proxy", "days_to_wait"]),
            **columns,
            "experiments": columns["experiments"].round().astype(np.int64),
            "reason": first_reason({"no_backtest": np.isnan(columns["model_error_sd"])}),
        }
    )


def model_errors(experiments: pa.Table, proxies: pa.Table, neutral_margin: float) -> pa.Table:
    """Return what the comparison needs for each experiment. One with a `reason` and `detail` has no model."""
    sd, note = model_error(proxies)
    count, reason = experiments.num_rows, texts(experiments, "reason")
    return to_table(
        {
            "experiment": experiments["experiment"],
            "metric": np.full(count, EXPECTED_REVENUE),
            "model_error_sd": np.full(count, sd),
            "neutral_margin": np.full(count, neutral_margin),
            "note": np.where(is_given(reason), texts(experiments, "detail"), note),
            "reason": reason,
        }
    )


def model_error(proxies: pa.Table) -> tuple[float, str]:
    """Return the standard deviation to add to a log lift in expected revenue, and where it came from."""
    for row in proxies.to_pylist():
        if row["proxy"] == EXPECTED_REVENUE and row["reason"] is None:
            sd = row["model_error_sd_high"]
            return sd, f"Includes a model error of {sd:.1%}, from {row['experiments']} matured experiments."
    return ASSUMED_SD, (
        f"Includes an assumed model error of {ASSUMED_SD:.0%}: "
        f"the back-test needs {MIN_EXPERIMENTS} matured experiments."
    )


_AGREEMENT = (
    "experiments",
    "same_direction_share",
    "mean_gap",
    "slope",
    "correlation",
    "typical_standard_error",
    "model_error_sd",
    "model_error_sd_high",
)


def _agreement(comparisons: pa.Table) -> dict[str, float]:
    if not comparisons.num_rows:
        return {"experiments": 0}
    # Treatments of one experiment share its control, so together they count once.
    experiment = group_ids(comparisons, ["experiment"])
    weight = 1 / np.bincount(experiment)[experiment]
    proxy, revenue = (np.log1p(floats(comparisons, name)) for name in ("proxy_lift", "revenue_lift"))
    gap = floats(comparisons, "gap")
    agreement = {
        "experiments": weight.sum(),
        "same_direction_share": np.average(np.sign(proxy) == np.sign(revenue), weights=weight),
        "mean_gap": np.average(gap, weights=weight),
        "typical_standard_error": np.median(floats(comparisons, "proxy_standard_error")),
    }
    if experiment.max() + 1 >= MIN_EXPERIMENTS:
        (var_proxy, covariance), (_, var_revenue) = np.cov(proxy, revenue, aweights=weight)
        sd, sd_high = systematic_sd(gap, floats(comparisons, "gap_standard_error") ** 2, weight)
        agreement |= {
            "slope": divide(covariance, var_proxy),
            "correlation": divide(covariance, np.sqrt(var_proxy * var_revenue)),
            "model_error_sd": sd,
            "model_error_sd_high": sd_high,
        }
    return {name: float(value) for name, value in agreement.items()}
