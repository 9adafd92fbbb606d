"""Tests for trimmed means, quantiles and the trimean, from the order statistics that SQL returns."""

from dataclasses import dataclass

import numpy as np

from stats_py.arrays import Floats
from stats_py.comparison import Interval
from stats_py.missing import divide, only, quietly

PERCENTILES = {"p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9, "p95": 0.95, "p99": 0.99}

RANK_CRITICAL = 1.959963984540054
"""The order statistics around a quantile are this many standard errors of its rank away."""


def trimmed_variance(units: Floats, kept_units: Floats, winsorized_variance: Floats) -> Floats:
    """Return Yuen's variance of a trimmed mean. Test it with `welch` on the kept units."""
    return divide((units - 1) * winsorized_variance, kept_units * (kept_units - 1))


def quantile_error(low: Floats, high: Floats) -> Floats:
    """Return a quantile's standard error, from the order statistics around it."""
    return (high - low) / (2 * RANK_CRITICAL)


def trimean_variance(first: Floats, median: Floats, third: Floats) -> Floats:
    """Return the variance of Tukey's trimean, from the standard errors of the three quartiles."""
    covariances = 4 * median * (first + third) / np.sqrt(3) + 2 * first * third / 3
    return (first**2 + 4 * median**2 + third**2 + covariances) / 16


@dataclass(frozen=True)
class QuantileComparison:
    """Two quantiles with the order statistics around each, combined by variance recovery (MOVER).

    The margins are exact at `RANK_CRITICAL`, and scaled in proportion for any other critical value.
    """

    treatment: Floats
    treatment_low: Floats
    treatment_high: Floats
    control: Floats
    control_low: Floats
    control_high: Floats

    @property
    def z(self) -> Floats:
        difference = self.treatment - self.control
        below, above = self._errors
        return divide(difference, np.where(difference > 0, below, above))

    def difference_interval(self, critical: Floats) -> Interval:
        difference = self.treatment - self.control
        below, above = self._errors
        return Interval(difference - critical * below, difference + critical * above)

    @quietly
    def lift_interval(self, critical: Floats) -> Interval:
        """MOVER for a ratio (Donner and Zou), which excludes 0 exactly when the difference does.

        NaN unless both quantiles are positive, and the control's own lower limit too.
        """
        scale = critical / RANK_CRITICAL
        product = self.treatment * self.control

        def product_of_limits(estimate: Floats, limit: Floats) -> Floats:
            return estimate**2 - (scale * (limit - estimate)) ** 2

        treatment_low = product_of_limits(self.treatment, self.treatment_low)
        treatment_high = product_of_limits(self.treatment, self.treatment_high)
        control_low = product_of_limits(self.control, self.control_low)
        control_high = product_of_limits(self.control, self.control_high)
        low = treatment_low / (product + np.sqrt(product**2 - treatment_low * control_high))
        high = (product + np.sqrt(product**2 - treatment_high * control_low)) / control_low
        is_defined = (self.treatment > 0) & (self.control > 0) & (control_low > 0) & np.isfinite(low + high)
        return Interval(only(is_defined, low - 1), only(is_defined, high - 1))

    @property
    def _errors(self) -> tuple[Floats, Floats]:
        below = np.hypot(self.treatment - self.treatment_low, self.control_high - self.control)
        above = np.hypot(self.treatment_high - self.treatment, self.control - self.control_low)
        return below / RANK_CRITICAL, above / RANK_CRITICAL
