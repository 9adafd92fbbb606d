"""A normal-mixture confidence sequence: intervals and p-values that hold however often people look."""

import numpy as np
from scipy import special

from stats_py.arrays import Floats
from stats_py.missing import quietly


def tuning(alpha: Floats) -> Floats:
    """Return the information at which a sequence of level `alpha` is tightest, in units of its prior."""
    levels, level = np.unique(alpha, return_inverse=True)
    return (-special.lambertw(-(levels**2) / np.e, -1).real - 1)[level]


@quietly
def critical_value(alpha: Floats, information: Floats) -> Floats:
    """Return the bound on `abs(z)`. `information` is `tuning` times the share of the planned size reached."""
    return np.sqrt((1 + 1 / information) * (np.log1p(information) - 2 * np.log(alpha)))


@quietly
def p_value(z: Floats, information: Floats) -> Floats:
    """Return the smallest `alpha` whose critical value `abs(z)` reaches."""
    return np.minimum(1, np.sqrt(1 + information) * np.exp(-(z**2) * information / (2 * (1 + information))))
