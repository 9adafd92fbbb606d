import numpy as np

from stats_py.means import guard_variances


def test_arms_of_one_size_keep_their_own_variances_however_the_sums_round():
    treatment, control = np.random.default_rng(0).uniform(0.1, 10, (2, 1000))
    units = np.full(1000, 30.0)
    np.testing.assert_array_equal(guard_variances(treatment, units, control, units), (treatment, control))
