"""Control of the false discovery rate, for many families of tests at once."""

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.groups import group_accumulate, group_total


def benjamini_hochberg(p: Floats, family: Ints) -> Floats:
    """Return p-values adjusted within each family. A NaN stays NaN and is not counted."""
    rows = np.flatnonzero(~np.isnan(p))
    rows = rows[np.lexsort((-p[rows], family[rows]))]
    ones = np.ones(len(rows))
    size = group_total(ones, family[rows])
    rank = size + 1 - group_accumulate(np.add, ones, family[rows])
    adjusted = np.full(len(p), np.nan)
    adjusted[rows] = group_accumulate(np.minimum, p[rows] * size / rank, family[rows])
    return adjusted


def discovery_share(adjusted: Floats, alpha: Floats, family: Ints) -> Floats:
    """Return the share of `alpha` at which intervals exclude 0 for the discoveries and for nothing else.

    This is Benjamini and Yekutieli's level for the false coverage rate: discoveries over tests.
    """
    discoveries = group_total(adjusted < alpha, family)
    return np.maximum(discoveries, 1) / np.maximum(group_total(~np.isnan(adjusted), family), 1)
