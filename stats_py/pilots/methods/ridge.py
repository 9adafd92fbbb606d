"""The ridge counterfactual: the pilot as a weighted sum of all donors."""

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.pilots.methods.leave_out import Factorisation
from stats_py.pilots.window import Window

PENALTIES = (0.01, 0.1, 1.0, 10.0, 100.0, 1e4)


class Ridge:
    """Regress the pilot's history on the donors', each over its own mean and less the donors' daily average.

    Regressing the donors' pilot periods on their history predicts exactly the same, and in that form a
    placebo is a few rows left out of one fit. Donors count by their size, as stores do in the pilot's total:
    unweighted, the lift is biased wherever small stores drift against large ones.
    """

    def __init__(self, window: Window) -> None:
        self._during, means = window.during, window.before.mean(axis=1, keepdims=True)
        # This is the mean, except for a series such as margin that can dip below zero.
        self._scales = np.abs(window.before).mean(axis=1, keepdims=True)
        history = (window.before - means) / self._scales
        factors = Factorisation(history, window.donors, self._scales[:, 0])
        self.penalty = (
            _best_penalty(history[: window.donors], self._scales[: window.donors]) * factors.mean_diagonal
        )
        self._fit = factors.fit((window.during - means) / self._scales, self.penalty)

    def predict(self, groups: Ints) -> Floats:
        return self._during[groups] - self._fit.leave_out(groups) * self._scales[groups]


def _best_penalty(history: Floats, scales: Floats) -> float:
    """Choose on the last quarter of history, over all donors: one group's errors are too noisy a guide."""
    split = history.shape[1] - history.shape[1] // 4
    centred = history - history[:, :split].mean(axis=1, keepdims=True)
    factors = Factorisation(centred[:, :split], len(history), scales[:, 0])

    def error(penalty: float) -> float:
        fit = factors.fit(centred[:, split:], penalty * factors.mean_diagonal)
        return float(np.square(fit.leave_one_out() * scales).sum())

    return min(PENALTIES, key=error)
