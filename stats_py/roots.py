"""Root finding for whole columns at once, without the cost of importing scipy.optimize."""

from collections.abc import Callable

import numpy as np

from stats_py.arrays import Floats
from stats_py.missing import quietly

TOLERANCE = 1e-11
MAX_STEPS = 200


@quietly
def find_root(function: Callable[..., Floats], low: Floats, high: Floats, *columns: Floats) -> Floats:
    """Solve `function(x, *columns) = 0` row by row; NaN where the sign is the same at both ends.

    This is false position with the Illinois rule. A row drops out once its root is bracketed to
    `TOLERANCE` of the first bracket, so its result does not depend on the other rows.
    """
    root = np.full(len(low), np.nan)
    at_low, at_high = function(low, *columns), function(high, *columns)
    rows = np.flatnonzero(at_low * at_high <= 0)
    state = np.stack([low, at_low, high, at_high, TOLERANCE * np.abs(high - low), *columns])[:, rows]
    for _ in range(MAX_STEPS):
        if not len(rows):
            break
        kept, at_kept, last, at_last, tolerance, *arguments = state
        guess = last - at_last * (last - kept) / (at_last - at_kept)
        at_guess = function(guess, *arguments)
        crossed = at_guess * at_last < 0
        state[:4] = np.where(crossed, last, kept), np.where(crossed, at_last, at_kept / 2), guess, at_guess
        root[rows] = guess
        is_open = (np.abs(state[0] - guess) > tolerance) & (at_guess != 0)
        rows, state = rows[is_open], state[:, is_open]
    return root
