"""One control store for each pilot store: the nearest on levels, on dynamics or on a forecast."""

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.pilots.window import Window

MATCHING_DAYS = 56
DISTANCES_AT_ONCE = 2_000_000


def linearize(values: Floats, earlier_means: Floats) -> Floats:
    """Subtract each store's earlier mean from its values, which removes the spread between stores."""
    return values - earlier_means[..., None]


class Neighbours:
    """Euclidean matching with replacement. A store is expected to change as its match did."""

    def __init__(self, window: Window, profiles: Floats, *, additive: bool = False) -> None:
        self._during, self._additive = window.during, additive
        self._means = window.values[:, window.last_days(MATCHING_DAYS)].mean(axis=1)
        self._profiles = profiles - profiles[: window.donors].mean(axis=0)
        self._donors = self._profiles[: window.donors]
        self._half_squares = np.square(self._donors).sum(axis=1) / 2
        self._nearest = np.full(len(profiles), -1)

    def matches(self, groups: Ints) -> Ints:
        """Return each store's nearest donor outside its own group."""
        unseen = np.unique(groups[self._nearest[groups] < 0])
        self._nearest[unseen] = self._search(unseen, barred=unseen[:, None])
        matches = self._nearest[groups]
        # The nearest donor is shared by every group, and is sought again only where it is in the group.
        offsets = np.arange(len(groups))[:, None] * len(self._nearest)
        group, store = np.nonzero(np.isin(matches + offsets, groups + offsets))
        matches[group, store] = self._search(groups[group, store], barred=groups[group])
        return matches

    def distances(self, stores: Ints, matches: Ints) -> Floats:
        return np.linalg.norm(self._profiles[stores] - self._profiles[matches], axis=-1)

    def linearized(self, stores: Ints) -> Floats:
        return linearize(self._during[stores], self._means[stores])

    def predict(self, groups: Ints) -> Floats:
        matches = self.matches(groups)
        if self._additive:
            return self._means[groups][..., None] + self.linearized(matches)
        return self._during[matches] * (self._means[groups] / self._means[matches])[..., None]

    def _search(self, stores: Ints, barred: Ints) -> Ints:
        nearest = np.empty(len(stores), dtype=np.int64)
        step = max(1, DISTANCES_AT_ONCE // len(self._donors))
        for first in range(0, len(stores), step):
            part = slice(first, first + step)
            closeness = self._profiles[stores[part]] @ self._donors.T
            closeness -= self._half_squares
            row, column = np.nonzero(barred[part] < len(self._donors))
            closeness[row, barred[part][row, column]] = -np.inf
            nearest[part] = closeness.argmax(axis=1)
        return nearest


def on_levels(window: Window) -> Neighbours:
    return Neighbours(window, _recent(window))


def linearized(window: Window) -> Neighbours:
    """Difference in differences against the matches on levels."""
    return Neighbours(window, _recent(window), additive=True)


def on_dynamics(window: Window) -> Neighbours:
    recent = _recent(window)
    return Neighbours(window, recent / recent.mean(axis=1, keepdims=True))


def on_forecast(window: Window) -> Neighbours:
    """Match on the pilot's weekly totals, as a straight line through the earlier ones predicts them."""
    recent, week = _recent(window), window.periods_per_week
    weeks = recent.shape[1] // week
    totals = recent[:, -weeks * week :].reshape(len(recent), weeks, week).sum(axis=2)
    slope, intercept = np.polyfit(np.arange(weeks), totals.T, deg=1)
    ahead = weeks + np.arange(np.ceil(window.during.shape[1] / week))
    return Neighbours(window, intercept[:, None] + np.outer(slope, ahead))


def _recent(window: Window) -> Floats:
    return window.values[:, window.last_days(MATCHING_DAYS)]
