"""What cannot be computed is NaN with a reason, and becomes null in a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stats_py.arrays import Flags, Floats, Ints

Texts = NDArray[np.object_]
"""Strings, with None where there is none."""

quietly = np.errstate(divide="ignore", invalid="ignore", over="ignore")
"""Decorates a function in which undefined rows are expected, and come out as NaN."""


@quietly
def divide(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Return the quotient, NaN where the denominator is 0."""
    return np.where(np.equal(denominator, 0), np.nan, np.true_divide(numerator, denominator))


def only(condition: Flags, values: ArrayLike) -> Floats:
    """Return the values where the condition holds, and NaN elsewhere."""
    return np.where(condition, values, np.nan)


def take(values: NDArray[Any], rows: Ints, fill: Any = np.nan) -> NDArray[Any]:
    """Return `values[rows]`, with `fill` where the row is -1."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), fill)])[rows]


def is_given(texts: Texts) -> Flags:
    return np.not_equal(texts, np.array(None))


def first_reason(conditions: Mapping[str, Flags]) -> Texts:
    """Return, row by row, the name of the first condition that holds, or None."""
    position = np.select(list(conditions.values()), range(len(conditions)), -1)
    return np.array([*conditions, None], dtype=object)[position]


def all_reasons(conditions: Mapping[str, Flags]) -> Texts:
    """Return, row by row, the names of the conditions that hold joined by commas, or None."""
    bits = np.sum([held.astype(np.int64) << bit for bit, held in enumerate(conditions.values())], axis=0)
    patterns, pattern = np.unique(bits, return_inverse=True)
    names = [", ".join(name for bit, name in enumerate(conditions) if held >> bit & 1) for held in patterns]
    return np.array([name or None for name in names], dtype=object)[pattern]
