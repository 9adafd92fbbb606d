"""Finding the best combination under a factor model, without listing a huge space."""

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.multivariate.space import Space

LARGEST_LISTED_SPACE = 2000
_STARTS = 8
_DRAWS_PER_BATCH = 1000


def best_cells(space: Space, coefficients: Floats) -> Ints:
    """Return the cell with the highest mean under each row of coefficients.

    The answer is exact for main effects and for a space small enough to list. Otherwise it is the best
    of several climbs that change one factor at a time.
    """
    batches = np.split(coefficients, range(_DRAWS_PER_BATCH, len(coefficients), _DRAWS_PER_BATCH))
    if space.has_interactions and space.size <= LARGEST_LISTED_SPACE:
        cells = space.all_cells()
        matrix = space.matrix(cells).T
        return cells[np.concatenate([(batch @ matrix).argmax(axis=1) for batch in batches])]
    return np.vstack([_best_of_climbs(space, batch) for batch in batches])


def _best_of_climbs(space: Space, coefficients: Floats) -> Ints:
    # Each term's effects, as (draw, level) or (draw, level, level).
    effects = {
        term: np.inner(coefficients[:, columns], space.coding(term)) for term, columns in space.terms.items()
    }
    additive_best = np.zeros((len(coefficients), len(space.level_counts)), dtype=np.int64)
    for term, effect in effects.items():
        if len(term) == 1:
            additive_best[:, term[0]] = effect.argmax(axis=1)
    if not space.has_interactions:
        return additive_best

    starts = space.random_cells(_STARTS, np.random.default_rng(0))
    peaks = [
        _climb(effects, np.broadcast_to(start, additive_best.shape)) for start in [additive_best, *starts]
    ]
    heights = [(space.matrix(peak) * coefficients).sum(axis=1) for peak in peaks]
    return np.array(peaks)[np.argmax(heights, axis=0), np.arange(len(coefficients))]


def _climb(effects: dict[tuple[int, ...], Floats], start: Ints) -> Ints:
    cells, draw = start.copy(), np.arange(len(start))
    factors = [term[0] for term in effects if len(term) == 1]
    while True:
        before = cells.copy()
        for factor in factors:
            gain = effects[(factor,)].copy()
            for other in factors:
                if other < factor:
                    gain += effects[other, factor][draw, cells[:, other]]
                elif other > factor:
                    gain += effects[factor, other][draw, :, cells[:, other]]
            improves = gain.max(axis=1) > gain[draw, cells[:, factor]] + 1e-12 * np.abs(gain).max(axis=1)
            cells[improves, factor] = gain.argmax(axis=1)[improves]
        if (cells == before).all():
            return cells
