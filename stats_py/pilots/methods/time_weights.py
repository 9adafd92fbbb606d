"""A counterfactual that learns from the donors which past weeks foretell the pilot period."""

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.missing import divide
from stats_py.pilots.methods.leave_out import Factorisation
from stats_py.pilots.panel import RECENT_DAYS
from stats_py.pilots.window import Window

PENALTY = 0.03
HALF_WEIGHT_WEEKS = 12
DAY_WEIGHT = 0.05
TRAIT_WEIGHT = 0.3
SPIKE_SDS = 2.0
OUTLIER_MEDIANS = 5.0


class TimeWeights:
    """The time weights of synthetic difference in differences, fitted by ridge regression across stores.

    A store's surprise is how far it lies from its usual share of the chain. Its surprise over the pilot is
    regressed on its past surprises, with recent weeks and the same weeks a year ago penalised least.
    Noisy and outlying donors count for less.
    """

    def __init__(self, window: Window) -> None:
        self._expected = window.expected[:, window.history :]
        seen = window.observed[:, window.history :]
        ratio = divide((window.during * seen).sum(axis=1), (self._expected * seen).sum(axis=1))
        self._outcome = np.nan_to_num(ratio - 1)[:, None]

        features, noise, scale = _features(window)
        weights = 1 / (noise**2 + np.median(noise[: window.donors] ** 2))
        weights *= np.maximum(seen.mean(axis=1), 1e-3)
        penalty = PENALTY * window.donors * scale**2

        first = Factorisation(features, window.donors, weights).fit(self._outcome, penalty)
        misses = np.abs(first.leave_one_out()[:, 0]) * np.sqrt(weights) + 1e-12
        weights *= np.minimum(1, OUTLIER_MEDIANS * np.median(misses[: window.donors]) / misses)
        self._fit = Factorisation(features, window.donors, weights).fit(self._outcome, penalty)

    def predict(self, groups: Ints) -> Floats:
        return self._expected[groups] * (1 + self._outcome[groups] - self._fit.leave_out(groups))


def _features(window: Window) -> tuple[Floats, Floats, float]:
    """Return the features, each store's noise from one period to the next, and the features' scale."""
    week, donors, recent = window.periods_per_week, window.donors, window.last_days(RECENT_DAYS)
    expected = window.expected[:, : window.history]
    size = expected.mean(axis=1)
    surprises = (window.before - expected) / size[:, None]
    noise = np.sqrt(np.square(np.diff(surprises[:, recent])).mean(axis=1) / 2) + 1e-9
    if week > 1:
        # One freak day says little about next month.
        surprises = np.clip(surprises, -SPIKE_SDS * noise[:, None], SPIKE_SDS * noise[:, None])

    weeks = window.history // week
    weekly = surprises[:, window.history - weeks * week :].reshape(len(size), weeks, week).mean(axis=2)
    age = np.arange(weeks, 0, -1)
    a_year_ago = (age <= 52) & (age > 52 - window.during.shape[1] / week)
    weekly *= 1 / (1 + (age - 1) / HALF_WEIGHT_WEEKS) + a_year_ago
    scale = float(weekly[:donors].std(axis=0).max()) + 1e-9

    traits = np.column_stack([np.log(size), noise, window.observed[:, recent].mean(axis=1)])
    spread = traits[:donors].std(axis=0)
    traits *= TRAIT_WEIGHT * scale / np.where(spread > 1e-6, spread, np.inf)
    days = [surprises * DAY_WEIGHT] if week > 1 else []
    return np.column_stack([weekly, traits, *days]), noise, scale
