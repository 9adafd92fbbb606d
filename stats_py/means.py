"""The t test for two means, with Fieller's interval for the lift."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from stats_py.arrays import Floats
from stats_py.comparison import Interval
from stats_py.missing import divide, only, quietly

# Past this normal score a tail probability underflows, and Wallace's approximation links t and z.
DEEP_TAIL = 35.0


@dataclass(frozen=True)
class MeanComparison:
    """Two estimated means, the variances of those estimates, and the test's degrees of freedom.

    `shared_variance` is error common to both (CUPED's centring): it moves the lift, not the difference.
    """

    treatment: Floats
    treatment_variance: Floats
    control: Floats
    control_variance: Floats
    df: Floats
    shared_variance: Floats

    @property
    def standard_error(self) -> Floats:
        return np.sqrt(self.treatment_variance + self.control_variance)

    @property
    def z(self) -> Floats:
        return t_to_z(divide(self.treatment - self.control, self.standard_error), self.df)

    @quietly
    def difference_interval(self, critical: Floats) -> Interval:
        difference = self.treatment - self.control
        margin = z_to_t(critical, self.df) * self.standard_error
        return Interval(difference - margin, difference + margin)

    @quietly
    def lift_interval(self, critical: Floats) -> Interval:
        """Fieller's limits; NaN when the control mean's own interval reaches 0."""
        # Solved for the lift itself, which keeps its digits when the means dwarf their difference.
        squared = z_to_t(critical, self.df) ** 2
        difference = self.treatment - self.control
        a = self.control**2 - squared * (self.control_variance + self.shared_variance)
        b = (difference * self.control + squared * self.control_variance) * np.sign(self.control)
        c = difference**2 - squared * self.standard_error**2
        reach = only(a > 0, np.sqrt(np.maximum(b * b - a * c, 0)))
        return Interval((b - reach) / a, (b + reach) / a)

    @property
    def log_lift(self) -> Floats:
        """ln(treatment / control), NaN unless both are positive."""
        return np.log(only((self.treatment > 0) & (self.control > 0), divide(self.treatment, self.control)))

    @property
    @quietly
    def log_lift_variance(self) -> Floats:
        return only(~np.isnan(self.log_lift), self.lift_variance * (self.control / self.treatment) ** 2)

    @property
    @quietly
    def lift_variance(self) -> Floats:
        """By the delta method."""
        ratio = divide(self.treatment, self.control)
        own = self.treatment_variance + ratio**2 * self.control_variance
        return (own + (1 - ratio) ** 2 * self.shared_variance) / self.control**2


def welch(
    treatment: Floats,
    treatment_variance: Floats,
    treatment_units: Floats,
    control: Floats,
    control_variance: Floats,
    control_units: Floats,
) -> MeanComparison:
    """Return the textbook test, from each arm's mean, variance of that mean, and size."""
    spread = df_term(treatment_variance, treatment_units) + df_term(control_variance, control_units)
    df = divide((treatment_variance + control_variance) ** 2, spread)
    return MeanComparison(treatment, treatment_variance, control, control_variance, df, np.zeros_like(df))


def df_term(variance: Floats, units: Floats) -> Floats:
    """Return an estimate's part of the denominator of Satterthwaite's degrees of freedom."""
    return divide(variance**2, units - 1)


@quietly
def guard_variances(
    treatment_variance: Floats, treatment_units: Floats, control_variance: Floats, control_units: Floats
) -> tuple[Floats, Floats]:
    """Return the variances of two means, pooled where pooling gives the wider interval.

    A small arm that has not yet seen its large values understates its own variance.
    """
    squares = treatment_variance * treatment_units * (treatment_units - 1)
    squares = squares + control_variance * control_units * (control_units - 1)
    pooled = squares / (treatment_units + control_units - 2)
    # With arms of one size the two sums are the same, and rounding must not choose between them.
    unpooled = (treatment_variance + control_variance) * (1 + 1e-9)
    is_wider = pooled / treatment_units + pooled / control_units > unpooled
    return (
        np.where(is_wider, pooled / treatment_units, treatment_variance),
        np.where(is_wider, pooled / control_units, control_variance),
    )


@quietly
def t_to_z(t: Floats, df: Floats) -> Floats:
    """Return the normal score with the same tail probability."""
    exact = -special.ndtri(special.stdtr(df, -np.abs(t)))
    deep = np.maximum(np.sqrt(df * np.log1p(t * t / df)), DEEP_TAIL)
    return np.sign(t) * np.where(exact > DEEP_TAIL, deep, exact)


@quietly
def z_to_t(z: Floats, df: Floats) -> Floats:
    """Return the positive t with the same tail probability."""
    exact = np.abs(special.stdtrit(df, special.ndtr(-np.minimum(z, DEEP_TAIL))))
    return np.where(z > DEEP_TAIL, np.maximum(np.sqrt(df * np.expm1(z * z / df)), exact), exact)
