"""How good a model is, what drives it, and whether its scores have drifted."""

from dataclasses import dataclass

import numpy as np

from stats_py.arrays import Floats
from stats_py.expected_revenue.model import RevenueModel
from stats_py.expected_revenue.trials import Trials

MAX_DRIVER_TRIALS = 10_000


@dataclass(frozen=True)
class Accuracy:
    """Errors per trial on one trial day."""

    trial_day: int
    mean_expected_revenue: float
    mean_actual_revenue: float
    root_mean_squared_error: float
    mean_absolute_error: float
    variance_explained: float | None


@dataclass(frozen=True)
class Driver:
    """How much the scores lean on one segment or signal. An association, not a cause."""

    driver: str
    error_increase: float
    daily_change: float | None


@dataclass(frozen=True)
class ScoreBins:
    """Deciles of one day's scores, fewer where scores tie. A score on an edge is in the bin below."""

    edges: tuple[float, ...]
    trials: tuple[int, ...]


def accuracy_by_day(scores: Floats, revenue: Floats) -> tuple[Accuracy, ...]:
    """Compare each day's scores (a column each) with the revenue that followed."""
    spread = float(revenue.var())
    return tuple(
        Accuracy(
            trial_day=day,
            mean_expected_revenue=float(expected.mean()),
            mean_actual_revenue=float(revenue.mean()),
            root_mean_squared_error=_rms(expected - revenue),
            mean_absolute_error=float(np.abs(expected - revenue).mean()),
            variance_explained=1 - _rms(expected - revenue) ** 2 / spread if spread else None,
        )
        for day, expected in enumerate(scores.T, start=1)
    )


def rank_drivers(
    model: RevenueModel,
    trials: Trials,
    scores: Floats,
    revenue: Floats,
    segment_names: tuple[str, ...],
    scoring_day: int,
) -> tuple[Driver, ...]:
    """Shuffle each segment and signal among held-out trials, and rank them by the error that adds."""
    trials = trials.between(0, MAX_DRIVER_TRIALS)
    encoding = model.encoding
    features = encoding.features_on(trials, np.full((len(trials), 1), scoring_day))
    offsets = model.calibration.offsets(encoding.segment_codes(trials))[:, scoring_day - 1]
    target = revenue[: len(trials)] - offsets
    error = _rms(model.predict(features) - target)
    shuffle = np.random.default_rng(0).permutation(len(trials))

    def error_increase(columns: list[int]) -> float:
        shuffled = features.copy()
        shuffled[:, columns] = features[:, columns][shuffle]
        return _rms(model.predict(shuffled) - target) - error

    drivers = [
        Driver(f"segment:{name}", error_increase([column]), None)
        for column, name in enumerate(segment_names, start=1)
    ] + [
        Driver(name, error_increase(list(encoding.signal_columns(position))), _change(trials, scores, name))
        for position, name in enumerate(encoding.signals)
    ]
    return tuple(sorted(drivers, key=lambda driver: -driver.error_increase))


def score_bins(scores: Floats) -> ScoreBins:
    """Return the deciles that later cohorts are compared with."""
    # Scores are stored in single precision, and a tie must fall on the same side then as now.
    stored = scores.astype(np.float32)
    edges = np.unique(np.quantile(stored, np.arange(1, 10) / 10, method="lower"))
    trials = np.bincount(np.searchsorted(edges, stored), minlength=len(edges) + 1)
    return ScoreBins(tuple(edges.tolist()), tuple(trials.tolist()))


def population_stability(counts: Floats, reference: Floats) -> Floats:
    """Return the population stability index of each row of counts by bin, adding a half to every count."""
    now, before = ((c + 0.5) / (c + 0.5).sum(axis=-1, keepdims=True) for c in (counts, reference))
    return np.sum((now - before) * np.log(now / before), axis=-1)


def _change(trials: Trials, scores: Floats, signal: str) -> float | None:
    """Return the mean change in score from the day before, over the days on which a signal occurred."""
    rows = (trials.signal == trials.signals.index(signal)) & (trials.day >= 2)
    rows &= trials.day <= scores.shape[1]
    if not rows.any():
        return None
    trial, day = np.unique([trials.trial[rows], trials.day[rows]], axis=1)
    return float(np.mean(scores[trial, day - 1] - scores[trial, day - 2]))


def _rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))
