"""The ridge counterfactual: the pilot as a weighted sum of all donors."""

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.pilots.methods.leave_out import Factorisation
from stats_py.pilots.window import Window

PENALTIES = (0.01, 0.1, 1.0, 10.0, 100.0, 1e4)


class Ridge:
    """Regress the pilot's history on the donors', each over its own mean and less the donors' daily average.

    Regressing the donors' pilot periods on their history predicts exactly the same, and in that form a
    placebo is a few rows left out of one fit.
    """

    def __init__(self, window: Window) -> None:
        self._during = window.during
        self._means = np.abs(window.before.mean(axis=1, keepdims=True))
        history = window.before / self._means
        factors = Factorisation(history, window.donors)
        self.penalty = (
            _best_penalty(history[: window.donors], self._means[: window.donors]) * factors.mean_diagonal
        )
        self._fit = factors.fit(window.during / self._means, self.penalty)

    def predict(self, groups: Ints) -> Floats:
        return self._during[groups] - self._fit.leave_out(groups) * self._means[groups]


def _best_penalty(history: Floats, means: Floats) -> float:
    """Choose on the last quarter of history, over all donors: one group's errors are too noisy a guide."""
    split = history.shape[1] - history.shape[1] // 4
    centred = history - history[:, :split].mean(axis=1, keepdims=True)
    factors = Factorisation(centred[:, :split], len(history))

    def error(penalty: float) -> float:
        fit = factors.fit(centred[:, split:], penalty * factors.mean_diagonal)
        return float(np.square(fit.leave_one_out() * means).sum())

    return min(PENALTIES, key=error)
