"""Choosing which cells to test: a fraction that estimates every effect, then rounds that close in."""

import numpy as np
from scipy.linalg import block_diag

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
    """Improve a design one level at a time.

    A row of X is a sum of parts: the intercept, and one part for each factor's level. `products` holds
    every pair of parts multiplied through the inverse of X'X, which prices all changes of a cell at once.
    """
    counts = np.array(space.level_counts)
    first_part = 1 + np.cumsum(counts) - counts
    parts = block_diag(1, *(space.coding(term) for term in space.terms))
    new, factor = np.arange(1, len(parts)), np.repeat(np.arange(len(counts)), counts)

    chosen = cells + first_part
    for _ in range(_MOST_SWEEPS):
        before = chosen.copy()
        products = parts @ np.linalg.solve(_information(space.matrix(chosen - first_part)), parts.T)
        for cell in chosen:
            while True:
                with_row, leverage = _with_row(products, cell)
                old, own = cell[factor], products.diagonal()
                shift = with_row[new] - with_row[old]
                new_leverage = leverage + 2 * shift + own[new] - 2 * products[new, old] + own[old]
                growth = (1 + new_leverage) * (1 - leverage) + (leverage + shift) ** 2
                change = growth.argmax()
                changed = np.where(np.arange(len(cell)) == factor[change], new[change], cell)
                if growth[change] < 1 + 1e-6 or (chosen == changed).all(axis=1).any():
                    break
                for row, sign in ((changed, 1), (cell, -1)):  # Sherman and Morrison's update.
                    with_row, leverage = _with_row(products, row)
                    products -= np.outer(with_row, with_row * sign / (1 + sign * leverage))
                cell[:] = changed
        if (chosen == before).all():
            break
    return chosen - first_part


def _with_row(products: Floats, cell: Ints) -> tuple[Floats, float]:
    """Return the product of a cell's row with every part, and with itself."""
    with_row = products[0] + products[cell].sum(axis=0)
    return with_row, with_row[0] + with_row[cell].sum()
