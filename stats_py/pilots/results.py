"""Each metric's lift under each method, and the one verdict."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

import numpy as np

from stats_py.arrays import Floats
from stats_py.pilots.comparison import Comparison, Outcome
from stats_py.pilots.methods import METHODS
from stats_py.pilots.panel import CannotJudge, Metric
from stats_py.pilots.placebos import TINY, PlaceboTest, log_error, placebo_count, placebo_test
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
    def placebos() -> Placebos:
        return Placebos(trial, comparison)

    usable = trial.methods()
    for method in METHODS:
        row = Result(metric.name, method, stores=len(comparison.pilot), donors=len(comparison.donors))
        try:
            if method not in usable:
                raise _why_not_fitted(trial, comparison)
            row = _estimate(trial, comparison, row)
            row = replace(row, **placebos().test(1 + row.lift, placebos().outcome(method))._asdict())
            low, high = comparison.outcome(method, comparison.pilot_group).bootstrap(
                trial.design.alpha, np.random.default_rng(0)
            )
            yield replace(row, bootstrap_low=low, bootstrap_high=high)
        except CannotJudge as obstacle:
            yield replace(row, reason=obstacle.reason)


class Placebos:
    """Groups drawn like the pilot. They lose the days that its stores missed, to be just as noisy."""

    def __init__(self, trial: Trial, comparison: Comparison, *, by_size: bool = False) -> None:
        strata = trial.placebo_strata(comparison, comparison.pilot, by_size=by_size)
        if trial.panel.periods < trial.panel.position(trial.design.end):
            raise CannotJudge("not_ended", "There is one test, at the planned end.")
        self._comparison, self._alpha = comparison, trial.design.alpha
        groups = strata.draw(placebo_count(self._alpha) + 1, np.random.default_rng(1))
        is_the_pilot = (groups >= len(comparison.donors)).all(axis=1)
        self._groups = groups[~is_the_pilot][: placebo_count(self._alpha)]
        self._gaps = (trial.usual & ~trial.is_open)[comparison.pilot, trial.history :]

    def outcome(self, method: str) -> Outcome:
        return self._comparison.outcome(method, self._groups, self._gaps)

    def test(
        self, ratio: float, outcome: Outcome, ratios: Callable[[Outcome], Floats] = Outcome.ratios
    ) -> PlaceboTest:
        """Test the pilot's ratio against the same statistic of the placebos' outcome."""
        from_pilot = outcome.selling_only(self._groups >= len(self._comparison.donors))
        whole, part = ratios(outcome), ratios(from_pilot)
        if picking := self._comparison.picking:
            # Widen the error that is left once the pilot's lift is out of its stores, and not that lift.
            error = log_error(whole - part + part / max(ratio, TINY))
            whole, part = np.exp((picking.widening - 1) * error) * [whole, part]
        return placebo_test(ratio, whole, part, self._alpha)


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
    trial.placebo_strata(comparison, comparison.pilot)
    return CannotJudge("too_many_stores", "A synthetic control is for pilots of a few stores.")
