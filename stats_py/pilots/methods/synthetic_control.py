"""Synthetic control: the pilot as a mix of a few donors, with non-negative weights that sum to 1."""

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.pilots.window import Window

MAX_STORES = 10
MAX_CANDIDATES = 100


class SyntheticControl:
    """Fit the mean of the group's stores, with every series less its own mean before launch."""

    def __init__(self, window: Window) -> None:
        self._means = window.before.mean(axis=1)
        self._before = window.before - self._means[:, None]
        self._during = window.during - self._means[:, None]
        self._donors = self._before[: window.donors]
        self._squares = np.square(self._donors).sum(axis=1)

    def weights(self, groups: Ints) -> list[tuple[Ints, Floats]]:
        """Return each group's donors and their weights. Only the 100 closest donors are candidates."""
        targets = self._before[groups].mean(axis=1)
        mixes = []
        for group, target, products in zip(groups, targets, targets @ self._donors.T, strict=True):
            closest = np.argsort(self._squares - 2 * products, kind="stable")[: MAX_CANDIDATES + len(group)]
            candidates = closest[~np.isin(closest, group)][:MAX_CANDIDATES]
            mixes.append((candidates, simplex_weights(self._donors[candidates], target)))
        return mixes

    def predict(self, groups: Ints) -> Floats:
        change = np.array([weights @ self._during[donors] for donors, weights in self.weights(groups)])
        means = self._means[groups][..., None]
        return means * (1 + change[:, None, :] / means.mean(axis=1, keepdims=True))


def simplex_weights(candidates: Floats, target: Floats) -> Floats:
    """Minimise |w @ candidates - target| over w >= 0 with sum(w) = 1.

    On the simplex the error is |w @ (candidates - target)|. Adding (sum(w) - 1)^2 to its square changes only
    the length of the best w, so one non-negative least squares and a rescaling give the exact answer.
    """
    from scipy.optimize import nnls

    errors = (candidates - target).T
    errors /= np.linalg.norm(errors, axis=0).mean() or 1.0
    system = np.vstack([errors, np.ones(len(candidates))])
    weights, _ = nnls(system, np.append(np.zeros(len(target)), 1.0), maxiter=50 * len(candidates))
    return weights / weights.sum()
