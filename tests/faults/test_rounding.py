"""Threads and row order change the last digits of a sum. That must move no result by more."""

import numpy as np
import pytest

from stats_py.bayes.rate_prior import fit_rate_prior
from stats_py.means import guard_variances


def rounded(values, random):
    return values * (1 + 1e-15 * random.standard_normal(len(values)))


def test_arms_of_equal_size_keep_their_own_variances():
    """Pooling them gives the same total, so rounding alone could choose it, and move the lift's interval."""
    random = np.random.default_rng(0)
    treatment, control = random.uniform(1, 2, (2, 100))
    units = np.full(100, 357.0)
    np.testing.assert_array_equal(guard_variances(treatment, units, control, units), (treatment, control))


@pytest.mark.parametrize("weight", [20, 170, 3000, 1e9])
def test_a_rate_prior(weight):
    random = np.random.default_rng(0)
    for _ in range(10):
        trials = random.integers(500, 20_000, 20).astype(float)
        successes = random.binomial(trials.astype(int), random.beta(0.4 * weight, 0.6 * weight, 20)) * 1.0
        one, other = (fit_rate_prior(rounded(successes, random), rounded(trials, random)) for _ in range(2))
        assert one == pytest.approx(other, rel=1e-9)
