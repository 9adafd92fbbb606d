"""Sample size, power and detectable effect for a treatment against its control.

Each function takes `critical`, the bound that `abs(z)` must pass: see `planned_critical`.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from stats_py import sequential
from stats_py.arrays import Floats
from stats_py.comparison import normal_critical
from stats_py.decisions import EARLY_SHARE
from stats_py.missing import divide, only, quietly


def planned_critical(
    alpha: float = 0.05, comparisons: int = 1, is_sequential: bool = True, has_end: bool = True
) -> float:
    """Return the critical value at the planned size: the final test's, or the sequence's without an end."""
    level = np.array([alpha / comparisons])
    if is_sequential and not has_end:
        return sequential.critical_value(level, sequential.tuning(level)).item()
    return normal_critical(level * (1 - EARLY_SHARE if is_sequential else 1)).item()


def unit_variance(
    treatment_variance: ArrayLike,
    control_variance: ArrayLike,
    treatment_share: ArrayLike = 0.5,
    correlation: ArrayLike = 0.0,
) -> Floats:
    """Return the variance of the difference times the units in both arms. `correlation` is CUPED's."""
    arms = divide(treatment_variance, treatment_share) + divide(
        control_variance, np.subtract(1, treatment_share)
    )
    return only(arms > 0, arms * (1 - np.square(correlation)))


def required_units(
    difference: ArrayLike, variance: ArrayLike, critical: ArrayLike, power: float = 0.8
) -> Floats:
    """Return the units in both arms together, given `unit_variance`; NaN for a difference of 0."""
    return divide(np.add(critical, special.ndtri(power)) ** 2 * variance, np.square(difference))


def power_at(units: ArrayLike, difference: ArrayLike, variance: ArrayLike, critical: ArrayLike) -> Floats:
    """Return the chance of a verdict in the right direction."""
    return special.ndtr(np.abs(difference) * np.sqrt(divide(units, variance)) - critical)


def detectable_difference(
    units: ArrayLike, variance: ArrayLike, critical: ArrayLike, power: float = 0.8
) -> Floats:
    """Return the smallest difference found with that power, when it leaves the variance as it is."""
    return np.add(critical, special.ndtri(power)) * np.sqrt(divide(variance, units))


@quietly
def detectable_scaled_difference(
    units: ArrayLike,
    mean: ArrayLike,
    variance: ArrayLike,
    critical: ArrayLike,
    power: float = 0.8,
) -> Floats:
    """Return the smallest detectable rise of a positive mean at an even split, when the spread rises with it.

    `variance` is `unit_variance` with no lift. NaN where the spread outgrows every lift.
    """
    k = divide(detectable_difference(units, variance, critical, power), mean) ** 2 / 2
    # The positive root of lift^2 = k * (1 + (1 + lift)^2).
    return only(k < 1, np.multiply(mean, (k + np.sqrt(k * (2 - k))) / (1 - k)))


@quietly
def detectable_rate_difference(
    units: ArrayLike,
    rate: ArrayLike,
    critical: ArrayLike,
    power: float = 0.8,
    treatment_share: ArrayLike = 0.5,
    correlation: ArrayLike = 0.0,
) -> Floats:
    """Return the smallest detectable rise in a proportion, whose variance moves with it; NaN past 100%."""
    rate, treatment_share = np.asarray(rate, dtype=float), np.asarray(treatment_share, dtype=float)
    scale = detectable_difference(units, 1 - np.square(correlation), critical, power) ** 2
    # The positive root of d^2 = scale * unit_variance((rate + d)(1 - rate - d), rate(1 - rate)).
    a = 1 + scale / treatment_share
    b = scale * (1 - 2 * rate) / treatment_share / 2
    c = scale * unit_variance(rate * (1 - rate), rate * (1 - rate), treatment_share)
    rise = (b + np.sqrt(b * b + a * c)) / a
    return only(rate + rise <= 1, rise)
