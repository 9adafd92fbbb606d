"""Whether an effect differs between segments, and each segment's effect once chance is taken out."""

from typing import NamedTuple

import numpy as np
from scipy import special

from stats_py.arrays import Floats, Ints
from stats_py.groups import group_total
from stats_py.missing import divide, only, quietly


class Heterogeneity(NamedTuple):
    """Per row. All but `shrunken` are the same throughout a family."""

    statistic: Floats
    df: Floats
    p_value: Floats
    between_variance: Floats
    shrunken: Floats


@quietly
def heterogeneity(effect: Floats, variance: Floats, family: Ints) -> Heterogeneity:
    """Return Cochran's Q and DerSimonian-Laird shrinkage within each family.

    A row without an effect or a positive variance takes no part, and shrinks to the family's mean.
    A family with fewer than two other rows gets NaN.
    """
    is_used = np.isfinite(effect) & np.isfinite(variance) & (variance > 0)
    effect, variance = np.where(is_used, effect, 0), np.where(is_used, variance, np.inf)
    df = group_total(is_used, family) - 1
    df = only(df > 0, df)

    def weighted_mean(weight: Floats) -> Floats:
        return divide(group_total(weight * effect, family), group_total(weight, family))

    weight = 1 / variance
    total = group_total(weight, family)
    statistic = only(df > 0, group_total(weight * (effect - weighted_mean(weight)) ** 2, family))
    between = np.maximum(0, (statistic - df) / (total - group_total(weight**2, family) / total))
    mean = weighted_mean(1 / (variance + between))
    shrunken = mean + between / (between + variance) * (effect - mean)
    return Heterogeneity(statistic, df, special.chdtrc(df, statistic), between, shrunken)
