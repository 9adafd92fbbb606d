"""The Miettinen-Nurminen score test for two proportions, and the tests shown beside it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from stats_py.arrays import Floats
from stats_py.comparison import Interval
from stats_py.missing import divide, quietly
from stats_py.roots import find_root

# Where an arm has only successes or none, the score is 0/0 at the estimate: a bracket stops just short.
SHORT_OF = 1 - 1e-9


@dataclass(frozen=True)
class ProportionComparison:
    """Successes out of units, in the treatment and in the control."""

    treatment_successes: Floats
    treatment_units: Floats
    control_successes: Floats
    control_units: Floats

    @property
    @quietly
    def z(self) -> Floats:
        rate, units, control_rate, control_units = self._rates
        pooled = (self.treatment_successes + self.control_successes) / (units + control_units)
        variance = pooled * (1 - pooled) * (1 / units + 1 / control_units) * _bias(units, control_units)
        return divide(rate - control_rate, np.sqrt(variance))

    @property
    def chi_squared(self) -> Floats:
        """Pearson's statistic, without continuity correction."""
        return self.z**2 * _bias(self.treatment_units, self.control_units)

    @quietly
    def difference_interval(self, critical: Floats) -> Interval:
        low, swapped_low = self._both_ways(_lowest_difference, critical)
        return Interval(low, -swapped_low)

    @quietly
    def lift_interval(self, critical: Floats) -> Interval:
        low, swapped_low = self._both_ways(_lowest_ratio, critical)
        return Interval(low - 1, divide(1, swapped_low) - 1)

    def fisher_p(self) -> Floats:
        """Fisher's exact p-value. It sums a distribution per row: keep it to short columns."""
        counts = np.stack(
            [self.treatment_successes, self.treatment_units, self.control_successes, self.control_units]
        )
        return np.array([_fisher_p(*row) for row in np.rint(counts.T).astype(int).tolist()], dtype=float)

    @property
    def _rates(self) -> tuple[Floats, Floats, Floats, Floats]:
        return (
            divide(self.treatment_successes, self.treatment_units),
            self.treatment_units,
            divide(self.control_successes, self.control_units),
            self.control_units,
        )

    def _both_ways(self, lower_limit: Callable[..., Floats], critical: Floats) -> tuple[Floats, Floats]:
        """An upper limit is a lower limit with the arms swapped."""
        rate, units, control_rate, control_units = self._rates
        critical = critical * np.sqrt(_bias(units, control_units))
        return (
            lower_limit(rate, units, control_rate, control_units, critical),
            lower_limit(control_rate, control_units, rate, units, critical),
        )


def _bias(units: Floats, other_units: Floats) -> Floats:
    return divide(units + other_units, units + other_units - 1)


def _lowest_difference(p1: Floats, n1: Floats, p2: Floats, n2: Floats, critical: Floats) -> Floats:
    """Search over the Lagrange multiplier of the restricted likelihood, not over the difference.

    Each multiplier gives both likeliest rates by a quadratic, and the squared score is the multiplier
    times the fall in their difference. The usual cubic loses its digits when successes are rare.
    """
    enough = 2 * np.minimum(n1 + critical**2 / p1, n2 + critical**2 / (1 - p2))
    multiplier = find_root(_score_excess, np.zeros_like(p1), enough, p1, n1, 1 - p2, n2, critical)
    lowest = p1 - p2 - _fall(p1, multiplier / n1) - _fall(1 - p2, multiplier / n2)
    return np.where((p1 - p2 == -1) & ~np.isnan(critical), -1, lowest)


def _score_excess(
    multiplier: Floats, p1: Floats, n1: Floats, q2: Floats, n2: Floats, critical: Floats
) -> Floats:
    return np.sqrt(multiplier * (_fall(p1, multiplier / n1) + _fall(q2, multiplier / n2))) - critical


def _fall(rate: Floats, pull: Floats) -> Floats:
    """Return `rate - fit`, where `rate - fit = pull * fit * (1 - fit)`."""
    fit = 2 * rate / (1 + pull + np.sqrt((1 - pull) ** 2 + 4 * pull * (1 - rate)))
    return np.maximum(rate - fit, 0)


def _lowest_ratio(p1: Floats, n1: Floats, p2: Floats, n2: Floats, critical: Floats) -> Floats:
    # Solving for the share R / (1 + R) keeps the bracket finite when p2 is 0.
    estimate = p1 / (p1 + p2) * SHORT_OF
    share = find_root(_share_excess, np.zeros_like(p1), estimate, p1, n1, p2, n2, critical)
    return np.where((p1 == 0) & ~np.isnan(critical), 0, share / (1 - share))


def _share_excess(share: Floats, p1: Floats, n1: Floats, p2: Floats, n2: Floats, critical: Floats) -> Floats:
    """How far the data lie beyond `critical` standard errors, if p1 / (p1 + p2) is truly `share`."""
    rest = 1 - share
    successes = n1 * p1 + n2 * p2
    # The likeliest rates solve a quadratic, written so that nothing cancels when both rates are near 1.
    left, right = share * (n1 + n2 * p2), rest * (n2 + n1 * p1)
    discriminant = (left - right) ** 2 + 4 * share * rest * n1 * (1 - p1) * n2 * (1 - p2)
    both = 2 * successes / (left + right + np.sqrt(discriminant))
    fit1, fit2 = share * both, rest * both
    variance = rest**2 * fit1 * (1 - fit1) / n1 + share**2 * fit2 * (1 - fit2) / n2
    return rest * p1 - share * p2 - critical * np.sqrt(np.maximum(variance, 0))


def _fisher_p(x1: int, n1: int, x2: int, n2: int) -> float:
    successes, units = x1 + x2, n1 + n2
    expected = successes * n1 / units
    # Tables further out than this add nothing that a double can hold.
    reach = abs(x1 - expected) + 10 * (expected * n2 / units) ** 0.5 + 50
    first = max(0, successes - n2, int(expected - reach))
    k = np.arange(first, min(n1, successes, int(expected + reach)), dtype=float)
    steps = np.log((n1 - k) * (successes - k) / ((k + 1) * (n2 - successes + k + 1)))
    log_weight = np.concatenate([[0], np.cumsum(steps)])
    as_extreme = log_weight <= log_weight[x1 - first] + 1e-9
    return min(1.0, special.softmax(log_weight)[as_extreme].sum())
