"""One experiment at a time, from plain numbers, through the same functions that build the result tables."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from stats_py import power as planning
from stats_py.arrays import Floats
from stats_py.bayes.posterior import Posterior
from stats_py.bayes.ranking import Ranking, rank_arms
from stats_py.tables.checks import allocation
from stats_py.tables.columns import Columns
from stats_py.tables.comparisons import Design
from stats_py.tables.results import experiment_results
from stats_py.tables.robust import robust_results
from stats_py.tables.samples import (
    METRIC_DEFAULTS,
    broadcast_table,
    moments_of,
    moments_of_counts,
    robust_statistics_of,
)

Pair = tuple[ArrayLike, ArrayLike]
"""The control's values, then the treatment's."""

KEYS = {"experiment": 0, "metric": 0}


class Result(NamedTuple):
    """The columns of `experiment_results`. What cannot be computed is None, and `reason` says why."""

    control: float | None
    treatment: float | None
    difference: float | None
    difference_low: float | None
    difference_high: float | None
    lift: float | None
    lift_low: float | None
    lift_high: float | None
    p_value: float | None
    verdict: str
    reason: str | None
    note: str | None
    classic_p_value: float | None
    classic_difference_low: float | None
    classic_difference_high: float | None
    classic_lift_low: float | None
    classic_lift_high: float | None


class SampleRatio(NamedTuple):
    passed: bool | None
    p_value: float
    classic_p_value: float
    detail: str


def compare_samples(
    control: ArrayLike,
    treatment: ArrayLike,
    *,
    covariates: Pair | None = None,
    denominators: Pair | None = None,
    alpha: float = 0.05,
    sequential: bool = False,
    lower_is_better: bool = False,
) -> Result:
    """Compare the means of two samples, each with one value per randomised unit.

    `covariates` are values from before exposure, for CUPED. With `denominators` the metric is a ratio of totals.
    `sequential` gives the always-valid figures of a test that is still running.
    """
    samples = [_numbers(control, "control"), _numbers(treatment, "treatment")]
    before, below = (
        _paired(covariates, samples, "covariates", 0),
        _paired(denominators, samples, "denominators", 1),
    )
    cells = [moments_of(y, w, x) for y, w, x in zip(samples, below, before, strict=True)]
    is_binary = denominators is None and all(np.isin(sample, (0, 1)).all() for sample in samples)
    settings = {"type": "conversion" if is_binary else "ratio", "cuped": covariates is not None}
    design = _design(alpha, sequential, lower_is_better, **settings)
    return _result(experiment_results(_table(cells), design).to_pylist(), "mean")


def compare_proportions(
    successes: ArrayLike,
    units: ArrayLike,
    *,
    alpha: float = 0.05,
    sequential: bool = False,
    lower_is_better: bool = False,
) -> Result:
    """Compare two rates by the score test. Both arguments give the control, then the treatment."""
    successes, units = _rates(successes, units)
    if len(units) != 2:
        raise ValueError(f"give the counts of two arms, not {len(units)}")
    cells = [moments_of_counts(*arm) for arm in zip(successes, units, strict=True)]
    design = _design(alpha, sequential, lower_is_better, type="conversion")
    return _result(experiment_results(_table(cells), design).to_pylist(), "mean")


def compare_robustly(
    control: ArrayLike,
    treatment: ArrayLike,
    *,
    alpha: float = 0.05,
    sequential: bool = False,
    lower_is_better: bool = False,
) -> dict[str, Result]:
    """Compare two samples by each estimator of `robust_results`, keyed by its name."""
    samples = [_numbers(control, "control"), _numbers(treatment, "treatment")]
    pooled = np.concatenate(samples)
    lowest, highest = (
        np.quantile(side[side > 0], 0.99) if (side > 0).any() else np.inf for side in (-pooled, pooled)
    )
    statistics = _table([robust_statistics_of(sample, -lowest, highest) for sample in samples])
    moments = _table([moments_of(sample) for sample in samples])
    design = _design(alpha, sequential, lower_is_better, robust=True)
    rows = robust_results(statistics, moments, design).to_pylist()
    half = len(rows) // 2
    return {
        pair[0]["estimator"]: _result(pair, "estimate") for pair in zip(rows[:half], rows[half:], strict=True)
    }


def check_sample_ratio(units: ArrayLike, weights: ArrayLike | None = None) -> SampleRatio:
    """Check each arm's units against the planned weights, which are even unless given."""
    counts = _counts(units, "units")
    shares = np.ones_like(counts) if weights is None else _numbers(weights, "weights")
    if len(shares) != len(counts) or shares.min() < 0 or not shares.any():
        raise ValueError("weights must have one number per arm, none negative and not all 0")
    names = [f"Arm {position}" for position in range(len(counts))]
    plan = (shares / shares.sum())[None]
    found = allocation.check_sample_ratio(
        allocation.Allocation(
            names, plan, np.zeros(1, "datetime64[D]"), counts[None, None], [], plan[None][:0]
        )
    )
    return SampleRatio(found.passed, float(found.p_value), float(found.classic_p_value), found.detail)


def probability_best(
    successes: ArrayLike, units: ArrayLike, *, prior: tuple[float, float] = (1, 1)
) -> Ranking:
    """Return each arm's chance of having the highest rate, and its expected loss, under a beta prior."""
    successes, units = _rates(successes, units)
    if len(units) < 2 or not min(prior) > 0:
        raise ValueError("give two or more arms, and a prior of two positive numbers")
    arms = Posterior.beta(prior[0] + successes, prior[1] + units - successes)
    return rank_arms(arms, np.zeros(len(units), dtype=int))


def sample_size(
    mean: float,
    lift: float,
    *,
    variance: float | None = None,
    correlation: float = 0.0,
    alpha: float = 0.05,
    power: float = 0.8,
    sequential: bool = False,
) -> int:
    """Return the units that each of two even arms needs to find `lift`. Without `variance`, `mean` is a rate.

    `correlation` is CUPED's. `sequential` allows for daily looks at a test that has an end.
    """
    _require_probability(alpha, "alpha")
    _require_probability(power, "power")
    if variance is None:
        treated = mean * (1 + lift)
        _require_probability(mean, "without a variance, the mean")
        _require_probability(treated, "without a variance, the lifted mean")
        variances = treated * (1 - treated), mean * (1 - mean)
    else:
        variances = variance, variance
    per_unit = planning.unit_variance(*variances, correlation=correlation)
    critical = planning.planned_critical(alpha, is_sequential=sequential)
    units = planning.required_units(mean * lift, per_unit, critical, power).item()
    if not 0 < units < math.inf:
        raise ValueError(
            "the mean and lift must not be 0, the variance must be positive and the correlation below 1"
        )
    return math.ceil(units / 2)


def _design(alpha: float, sequential: bool, lower_is_better: bool, **settings: Any) -> Design:
    _require_probability(alpha, "alpha")
    looks = {"sequential": sequential, "has_end": not sequential, "is_final": not sequential}
    return Design(
        broadcast_table(
            KEYS | METRIC_DEFAULTS | looks | settings | {"alpha": alpha, "lower_is_better": lower_is_better}
        ),
        broadcast_table(KEYS | {"variant": [0, 1], "position": [0, 1], "is_control": [True, False]}),
    )


def _table(arms: Sequence[Columns]) -> pa.Table:
    return pa.concat_tables(
        broadcast_table(KEYS | {"variant": i, "period": 0} | arm) for i, arm in enumerate(arms)
    )


def _result(rows: Sequence[dict[str, Any]], estimate: str) -> Result:
    control, treatment = rows
    return Result(control[estimate], treatment[estimate], *(treatment[name] for name in Result._fields[2:]))


def _paired(pair: Pair | None, samples: list[Floats], name: str, default: float) -> Sequence[ArrayLike]:
    if pair is None:
        return default, default
    arms = [_numbers(values, name) for values in pair]
    if list(map(len, arms)) != list(map(len, samples)):
        raise ValueError(f"{name} must be a pair: one value per unit of the control, and of the treatment")
    return arms


def _numbers(values: ArrayLike, name: str) -> Floats:
    array: Floats = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    if array.ndim != 1 or not len(array) or not np.isfinite(array).all():
        raise ValueError(f"{name} must be a non-empty sequence of numbers, none missing or infinite")
    return array


def _counts(values: ArrayLike, name: str) -> Floats:
    counts = _numbers(values, name)
    if (counts < 0).any() or (counts % 1).any():
        raise ValueError(f"{name} must be whole numbers, none negative")
    return counts


def _rates(successes: ArrayLike, units: ArrayLike) -> tuple[Floats, Floats]:
    hits, sizes = _counts(successes, "successes"), _counts(units, "units")
    if len(hits) != len(sizes) or (hits > sizes).any() or not sizes.all():
        raise ValueError("each arm needs units, and no more successes than units")
    return hits, sizes


def _require_probability(value: float, name: str) -> None:
    if not 0 < value < 1:
        raise ValueError(f"{name} must lie between 0 and 1, not {value}")
