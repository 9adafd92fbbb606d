"""Choosing which cells to test: a fraction that estimates every effect, then rounds that close in."""

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.multivariate.model import FactorModel
from stats_py.multivariate.search import best_cells
from stats_py.multivariate.space import Space

_STARTS = 10
_MOST_SWEEPS = 8
_RIDGE = 1e-3  # Lets the exchange start from cells that do not yet estimate everything.
_DRAWS = 4000


def fractional_design(space: Space, cell_count: int, random: np.random.Generator) -> Ints:
    """Return distinct cells that estimate the main effects as precisely as possible (D-optimal).

    Coordinate exchange changes one level at a time while the determinant of X'X grows.
    """
    if cell_count >= space.size:
        return space.all_cells()
    designs = [_exchange(space, _distinct_cells(space, cell_count, random)) for _ in range(_STARTS)]
    return np.unique(
        max(designs, key=lambda cells: np.linalg.slogdet(_information(space.matrix(cells)))[1]), axis=0
    )


def next_round(
    model: FactorModel, cell_count: int, lower_is_better: bool, random: np.random.Generator
) -> Ints:
    """Return the predicted best cell, then the distinct winners of plausible draws of the effects.

    Fewer than `cell_count` come back when only a few cells can still be the best.
    """
    coefficients = np.vstack([model.coefficients, model.draw(_DRAWS, random)])
    winners = best_cells(model.space, -coefficients if lower_is_better else coefficients)
    return _first_distinct(winners, cell_count)


def _first_distinct(cells: Ints, count: int) -> Ints:
    return cells[np.sort(np.unique(cells, axis=0, return_index=True)[1])[:count]]


def _distinct_cells(space: Space, count: int, random: np.random.Generator) -> Ints:
    cells = space.random_cells(0, random)
    while len(cells) < count:
        cells = _first_distinct(np.vstack([cells, space.random_cells(count, random)]), count)
    return cells


def _information(matrix: Floats) -> Floats:
    return matrix.T @ matrix + _RIDGE * np.eye(matrix.shape[1])


def _exchange(space: Space, cells: Ints) -> Ints:
    # Every single change of level: its factor, its level, and the columns it overwrites, with what.
    changes = [(term[0], level) for term in space.terms for level in range(space.level_counts[term[0]])]
    overwritten, values = np.zeros((2, len(changes), space.parameter_count))
    for change, (factor, level) in enumerate(changes):
        columns = space.terms[(factor,)]
        overwritten[change, columns], values[change, columns] = 1, space.coding((factor,))[level]

    matrix = space.matrix(cells)
    for _ in range(_MOST_SWEEPS):
        before = cells.copy()
        inverse = np.linalg.inv(_information(matrix)).astype(float)
        for cell, row in zip(cells, matrix, strict=True):
            while True:
                options = row * (1 - overwritten) + values
                scaled = options @ inverse
                growth = (1 + (scaled * options).sum(axis=1)) * (1 - row @ inverse @ row) + (
                    scaled @ row
                ) ** 2
                change = growth.argmax()
                if growth[change] < 1 + 1e-6 or (matrix == options[change]).all(axis=1).any():
                    break
                inverse = _with_row(_with_row(inverse, options[change], sign=1), row, sign=-1)
                factor, level = changes[change]
                cell[factor], row[:] = level, options[change]
        if (cells == before).all():
            break
    return cells


def _with_row(inverse: Floats, row: Floats, sign: int) -> Floats:
    """Update the inverse of X'X for a row added or removed (Sherman and Morrison)."""
    scaled = inverse @ row
    return inverse - sign * np.outer(scaled, scaled) / (1 + sign * row @ scaled)
