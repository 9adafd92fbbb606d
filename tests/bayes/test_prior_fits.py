import numpy as np
import pytest
from scipy import integrate, optimize, stats

from stats_py.bayes.lift_prior import fit_lift_priors, shrink_lift
from stats_py.bayes.rate_prior import fit_rate_prior
from stats_py.tables.priors import _histogram


def test_rate_prior_reference_fit():
    prior = fit_rate_prior(np.array([10.0, 25, 31, 18, 52, 40, 12, 29, 61, 22]), np.full(10, 1000.0))
    assert (round(prior.a, 3), round(prior.b, 2), prior.is_at_bound) == (3.936, 127.27, False)


def test_identical_past_rates_reach_the_bound():
    prior = fit_rate_prior(np.full(12, 30.0), np.full(12, 1000.0))
    assert prior.is_at_bound
    assert (prior.a, prior.b) == pytest.approx((300, 9700), rel=0.01)


def test_shrunken_lift_reference_values():
    shrunken = shrink_lift(np.array([0.05]), np.array([0.03**2]), np.array([0.02]))
    assert shrunken.mean[0] == pytest.approx(0.019468, abs=5e-7)
    assert shrunken.prob_positive[0] == pytest.approx(0.839138, abs=5e-7)


def test_shrunken_interval_and_loss_agree_with_direct_integration():
    shrunken = shrink_lift(np.array([0.05]), np.array([0.03**2]), np.array([0.02]))
    x = np.linspace(-0.3, 0.3, 60_001)
    density = stats.t.pdf(x, 4, scale=0.02) * stats.norm.pdf(0.05, x, 0.03)
    density /= integrate.trapezoid(density, x)
    limits = np.interp([0.025, 0.975], integrate.cumulative_trapezoid(density, x, initial=0), x)
    assert [shrunken.low[0], shrunken.high[0]] == pytest.approx(limits, abs=1e-5)
    assert shrunken.expected_fall[0] == pytest.approx(
        integrate.trapezoid(density * (-x).clip(0), x), abs=1e-6
    )
    assert shrunken.expected_rise[0] == pytest.approx(integrate.trapezoid(density * x.clip(0), x), abs=1e-6)


def test_each_length_of_history_gets_its_own_maximum_likelihood_scale():
    random = np.random.default_rng(3)
    lifts = 0.03 * random.standard_t(4, 80) + random.normal(0, 0.02, 80)
    noise = np.linspace(-0.12, 0.12, 401)

    def by_convolution(past):
        def loss(scale):
            joint = stats.t.pdf(past[:, None] - noise, 4, scale=scale) * stats.norm.pdf(noise, 0, 0.02)
            return -np.log(joint.sum(axis=1)).sum()

        return optimize.minimize_scalar(loss, bounds=(0.005, 0.2), options={"xatol": 1e-7}).x

    fitted = fit_lift_priors(lifts, np.full(80, 0.02**2), np.array([25, 80]))
    assert fitted.scale == pytest.approx([by_convolution(lifts[:25]), by_convolution(lifts)], rel=2e-3)
    assert not fitted.is_at_bound.any()


def test_past_lifts_of_nothing_reach_the_bound():
    fitted = fit_lift_priors(np.zeros(30), np.full(30, 1e-4), np.array([30]))
    assert (fitted.scale[0], fitted.is_at_bound[0]) == (0.001, True)


@pytest.mark.parametrize("rate", [0.0, 1.0])
def test_a_histogram_of_rates_at_a_limit_stays_within_it(rate):
    prior = fit_rate_prior(np.full(12, 1000 * rate), np.full(12, 1000.0))
    bins = _histogram(np.full(12, rate), prior.a, prior.b)
    assert all(0 <= one["rate_low"] < one["rate_high"] <= 1 for one in bins)
    assert sum(one["fitted_arms"] for one in bins) == pytest.approx(12, abs=0.01)
