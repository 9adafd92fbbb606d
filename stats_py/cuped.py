"""CUPED: taking out of an outcome what the same metric before exposure predicts."""

from typing import NamedTuple

import numpy as np

from stats_py.arrays import Flags, Floats, Ints
from stats_py.comparison import select_rows
from stats_py.groups import combine_groups, count_groups, group_sum
from stats_py.missing import divide, quietly
from stats_py.moments import Moments, X, Z

MIN_UNITS = 100
"""Two arms must be this large before a slope is estimated."""


class Adjusted(NamedTuple):
    """Per cell: the mean, its variance, and the variance of the centring that its period's arms share."""

    mean: Floats
    variance: Floats
    shared_variance: Floats
    slope: Floats
    """Per group; NaN where nothing was adjusted."""


@quietly
def adjust(cells: Moments, group: Ints, period: Ints, is_wanted: Flags) -> Adjusted:
    """Adjust the cells of the wanted groups, with one slope per group and one centre per period of it.

    Ratios are linearised first. A group whose covariate is constant is left as it is.
    """
    stratum, has_ratio = combine_groups(group, period), np.isfinite(cells.ratio) & cells.is_finite
    pooled = select_rows(cells, cells.is_finite).merge(stratum[cells.is_finite], count_groups(stratum))
    # One pre-period ratio for all arms, so that an arm with no pre-period denominator still has a value.
    covariate = np.zeros_like(pooled.mean)
    covariate[:, X] = 1
    covariate[:, Z] = -np.nan_to_num(divide(pooled.mean[:, X], pooled.mean[:, Z]))
    centring_variance = np.nan_to_num(pooled.variance_of_mean(covariate))[stratum]
    covariate, outcome = covariate[stratum], cells.linearised

    products = np.where(has_ratio, cells.cross_product(outcome, covariate), 0)
    squares = np.where(has_ratio, cells.sum_of_squares(covariate), 0)
    slope = divide(group_sum(products, group, len(is_wanted)), group_sum(squares, group, len(is_wanted)))
    slope = np.where(is_wanted & np.isfinite(slope), slope, np.nan)

    theta = np.nan_to_num(slope)[group]
    imbalance = np.einsum("ni,ni->n", covariate, cells.mean - pooled.mean[stratum])
    return Adjusted(
        cells.ratio - theta * imbalance,
        cells.variance_of_mean(outcome - theta[:, None] * covariate),
        theta**2 * centring_variance,
        slope,
    )
