"""Each metric's lift under each method, and the one verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

import numpy as np

from stats_py.arrays import Flags, Ints
from stats_py.pilots.comparison import Comparison
from stats_py.pilots.methods import METHODS
from stats_py.pilots.panel import CannotJudge, Metric
from stats_py.pilots.placebos import placebo_count, placebo_test
from stats_py.pilots.trial import Trial

STILL_RUNNING = ("not_started", "not_ended")


@dataclass(frozen=True)
class Result:
    metric: str
    method: str
    is_primary: bool = False
    is_default: bool = False
    stores: int | None = None
    donors: int | None = None
    placebos: int | None = None
    actual: float = np.nan
    counterfactual: float = np.nan
    difference: float = np.nan
    lift: float = np.nan
    lift_low: float = np.nan
    lift_high: float = np.nan
    p_value: float = np.nan
    bootstrap_low: float = np.nan
    bootstrap_high: float = np.nan
    verdict: str | None = None
    reason: str | None = None
    flags: str | None = None


@dataclass(frozen=True)
class Day:
    metric: str
    method: str
    is_default: bool
    date: date
    stores: int
    actual: float
    counterfactual: float
    lift: float


def measure(trial: Trial, metric: Metric, comparison: Comparison) -> Iterator[Result]:
    """Yield a row for every method. What cannot be computed stays NaN, with the reason."""

    @cache
    def placebos() -> Ints:
        return draw_placebos(trial, comparison)

    usable = trial.methods()
    for method in METHODS:
        row = Result(metric.name, method, stores=len(comparison.pilot), donors=len(comparison.donors))
        try:
            if method not in usable:
                raise _why_not_fitted(trial, comparison)
            row = _estimate(trial, comparison, row)
            ratios = comparison.outcome(method, placebos(), pilot_gaps(trial, comparison)).ratios()
            row = replace(row, **placebo_test(1 + row.lift, ratios, trial.design.alpha)._asdict())
            low, high = comparison.outcome(method, comparison.pilot_group).bootstrap(
                trial.design.alpha, np.random.default_rng(0)
            )
            yield replace(row, bootstrap_low=low, bootstrap_high=high)
        except CannotJudge as obstacle:
            yield replace(row, reason=obstacle.reason)


def draw_placebos(trial: Trial, comparison: Comparison, *, by_size: bool = False) -> Ints:
    strata = trial.placebo_strata(comparison.pilot, comparison.donors, by_size=by_size)
    if trial.panel.periods < trial.panel.position(trial.design.end):
        raise CannotJudge("not_ended", "There is one test, at the planned end.")
    return strata.draw(placebo_count(trial.design.alpha), np.random.default_rng(1))


def pilot_gaps(trial: Trial, comparison: Comparison) -> Flags:
    """Return the usual days that pilot stores missed. Placebos lose them too, to be just as noisy."""
    return (trial.usual & ~trial.is_open)[comparison.pilot, trial.history :]


def by_day(trial: Trial, metric: Metric, comparison: Comparison, default: str) -> Iterator[Day]:
    for method in trial.methods():
        actual, predicted, stores = comparison.by_period(method)
        for period in np.flatnonzero(stores).tolist():
            lift = actual[period] / predicted[period] - 1 if predicted[period] > 0 else np.nan
            day = trial.panel.date_of(trial.launch + period)
            values = (int(stores[period]), actual[period], predicted[period], lift)
            yield Day(metric.name, method, method == default, day, *values)


def with_verdict(row: Result, alpha: float, lower_is_better: bool) -> Result:
    if row.reason:
        return replace(row, verdict="running" if row.reason in STILL_RUNNING else "withheld")
    if row.p_value > alpha:
        return replace(row, verdict="inconclusive")
    return replace(row, verdict="better" if (row.lift > 0) != lower_is_better else "worse")


def _estimate(trial: Trial, comparison: Comparison, row: Result) -> Result:
    if trial.launch == trial.panel.periods:
        raise CannotJudge("not_started", "The sales end before the start.")
    outcome = comparison.outcome(row.method, comparison.pilot_group)
    if not outcome.periods.any(axis=(1, 2)).all():
        raise CannotJudge("no_pilot_data", "No pilot store has a day that the other stores have too.")
    lift = outcome.ratios()[0] - 1
    if np.isnan(lift):
        raise CannotJudge("non_positive_baseline", "The counterfactual is not above zero.")
    actual, counterfactual = outcome.levels()
    return replace(
        row, actual=actual, counterfactual=counterfactual, difference=outcome.difference(), lift=lift
    )


def _why_not_fitted(trial: Trial, comparison: Comparison) -> CannotJudge:
    """Too little data raises its own reason. What is left is a pilot too large for a synthetic control."""
    trial.placebo_strata(comparison.pilot, comparison.donors)
    return CannotJudge("too_many_stores", "A synthetic control is for pilots of a few stores.")
