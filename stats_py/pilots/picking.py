"""Testing how a pilot's stores are said to have been chosen, against what was known before the start."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from stats_py.arrays import Floats, Ints
from stats_py.pilots.placebos import Strata
from stats_py.pilots.window import Window

DRAWS = 999
UNUSUAL = 0.05
PLAINLY_UNUSUAL = 0.005
RECENT_WEEKS = (1, 2, 4, 8, 13, 26)
NOISE_WEEKS = 26
# How far a store's error may still go with its recent results after the correction, as a correlation.
LEFTOVER_CORRELATION = 0.2
# On real sales, stores that have just had an odd spell stay more erratic than their history shows.
UNSETTLED_VARIANCE = 1.5


def crowding_p_value(pilot: Ints, groups: Ints, pool: Ints, strata: Strata) -> float:
    """Test the pilot's mix of an attribute's levels against the groups'. Each store is given as its level."""
    chance = np.bincount(strata.pilot, minlength=strata.pool.max() + 1)[strata.pool]
    expected = np.bincount(pool, chance / np.bincount(strata.pool)[strata.pool], minlength=pilot.max() + 1)
    chosen = np.vstack([pilot, groups])
    counts = np.zeros((len(chosen), len(expected)))
    np.add.at(counts, (np.arange(len(chosen))[:, None], chosen), 1)
    possible = expected > 0
    pearson = (np.square(counts - expected)[:, possible] / expected[possible]).sum(axis=1)
    return float(np.mean(pearson >= pearson[0] * (1 - 1e-9)))


@dataclass(frozen=True)
class Picking:
    """A pilot whose recent results stand out. Such stores drift back, or on, by more than any method expects."""

    results: Floats
    """Stores x spans: how far each store's last weeks lie from its whole history."""
    noise: Floats
    widening: float
    """The pilot's error over a placebo's."""

    def correction(self, ratios: Floats) -> Floats:
        """Return a factor on each store's counterfactual, from how the donors' `ratios` go with their results."""
        known = np.flatnonzero(np.isfinite(ratios))
        weights = 1 / self.noise[known]
        centred = self.results - np.average(self.results[known], axis=0, weights=weights**2)
        slopes = np.linalg.lstsq(centred[known] * weights[:, None], (ratios[known] - 1) * weights)[0]
        return np.exp(centred @ slopes)


def find_picking(windows: list[Window], groups: Ints) -> Picking | None:
    """Compare the pilot's recent results with the groups'. A second window is the metric's denominator."""
    week, donors = windows[0].periods_per_week, windows[0].donors
    spans = [weeks for weeks in RECENT_WEEKS if 1.4 * weeks * week <= windows[0].history]
    results, surprises = (
        parts[0] - sum(parts[1:])
        for parts in (
            [_results(each, spans) for each in windows],
            [_weekly_surprises(each) for each in windows],
        )
    )
    noise = surprises.std(axis=1)
    noise = np.hypot(noise, np.median(noise)) + 1e-9

    chosen = np.vstack([np.arange(donors, len(results)), groups])
    scores = np.column_stack([score[chosen].mean(axis=1) for score in _normal_scores(_changes(results)).T])
    z = (np.abs(scores - scores[1:].mean(axis=0)) / (scores[1:].std(axis=0) + 1e-9)).max(axis=1)
    if np.mean(z >= z[0]) > UNUSUAL:
        return None
    # Stores with extreme results tend to be noisy ones, and the correction's own error grows with the gap.
    sizes = np.abs(windows[0].before).mean(axis=1)[chosen]
    variances = np.square(sizes / sizes.sum(axis=1, keepdims=True) * noise[chosen]).sum(axis=1)
    noisier = UNSETTLED_VARIANCE * max(variances[0] / variances[1:].mean(), 1)
    widening = np.sqrt(noisier + z[0] ** 2 * (1 / donors + LEFTOVER_CORRELATION**2))
    return Picking(results, noise, float(widening))


def _changes(results: Floats) -> Floats:
    """Return each span against the whole history, and against each longer span."""
    shorter, longer = np.triu_indices(results.shape[1], 1)
    return np.hstack([results, results[:, shorter] - results[:, longer]])


def _normal_scores(values: Floats) -> Floats:
    """Score each column by rank, so that one wild store hides nothing. Ties share a score."""
    columns = np.round(values.T, 9)
    ranks = [
        np.searchsorted(ordered, column) + np.searchsorted(ordered, column, side="right")
        for column, ordered in zip(columns, np.sort(columns), strict=True)
    ]
    return special.ndtri(np.transpose(ranks) / (2 * len(values)))


def _results(window: Window, spans: list[int]) -> Floats:
    before = window.before
    recent = np.column_stack([before[:, -weeks * window.periods_per_week :].mean(axis=1) for weeks in spans])
    return (recent - before.mean(axis=1, keepdims=True)) / np.abs(before).mean(axis=1, keepdims=True)


def _weekly_surprises(window: Window) -> Floats:
    week = window.periods_per_week
    weeks = min(window.history // week, NOISE_WEEKS)
    ratios = window.before / window.expected[:, : window.history]
    return ratios[:, -weeks * week :].reshape(len(ratios), weeks, week).mean(axis=2)
