"""Aggregates over rows that are numbered by group, from 0."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stats_py.arrays import Floats, Ints


def count_groups(group: Ints) -> int:
    return int(group.max(initial=-1)) + 1


def combine_groups(first: Ints, second: Ints) -> Ints:
    """Number the distinct pairs of two non-negative codes, in sorted order."""
    return np.unique(first * count_groups(second) + second, return_inverse=True)[1]


def group_sum(values: NDArray[Any], group: Ints, size: int | None = None) -> Floats:
    """Return one sum per group, along the first axis."""
    size = count_groups(group) if size is None else size
    columns = values.reshape(len(values), math.prod(values.shape[1:])).T
    sums = [np.bincount(group, column, size) for column in columns]
    return np.stack(sums, axis=-1, dtype=float).reshape(size, *values.shape[1:])


def group_total(values: NDArray[Any], group: Ints) -> Floats:
    """Return, for each row, the sum over its group."""
    return group_sum(values, group)[group]


def group_argmax(values: NDArray[Any], group: Ints, size: int | None = None) -> Ints:
    """Return the row of each group's largest value (the first of a tie), or -1 if it has only NaN."""
    best = np.full(count_groups(group) if size is None else size, -1)
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[np.lexsort((-values[rows].astype(float), group[rows]))]
    present, first = np.unique(group[rows], return_index=True)
    best[present] = rows[first]
    return best


def group_accumulate(operation: np.ufunc, values: NDArray[Any], group: Ints) -> NDArray[Any]:
    """Return the running `operation` (`np.add`, `np.fmax`) within groups whose rows are adjacent.

    A doubling scan: unlike differences of one long `cumsum`, no group's rounding or NaN reaches another.
    """
    running = values.copy()
    step = 1
    while len(rows := np.flatnonzero(group[step:] == group[:-step])):
        running[rows + step] = operation(running[rows], running[rows + step])
        step *= 2
    return running


def expand(counts: Ints) -> tuple[Ints, Ints]:
    """Repeat row i `counts[i]` times. Return each copy's row, and its position among the copies."""
    row = np.repeat(np.arange(len(counts)), counts)
    return row, np.arange(len(row)) - (np.cumsum(counts) - counts)[row]
