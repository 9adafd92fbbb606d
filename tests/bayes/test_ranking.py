import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from stats_py.bayes.posterior import Posterior, effective_trials
from stats_py.bayes.ranking import prob_greater, rank_arms


def floats(*values):
    return np.array(values, dtype=float)


def one_group(arms):
    return rank_arms(arms, np.zeros(len(arms.mean), dtype=int))


def by_dense_sum(distributions):
    """Each arm's chance that all others fall below it, averaged over 4,000 of its own quantiles."""
    grid = (np.arange(4000) + 0.5) / 4000
    chances = []
    for own in distributions:
        x = own.ppf(grid)
        chances.append(np.prod([other.cdf(x) for other in distributions if other is not own], axis=0).mean())
    return chances


def test_published_example():
    ranking = one_group(Posterior.beta(floats(40, 30) + 0.93, floats(960, 970) + 32.73))
    assert ranking.prob_best[0] == pytest.approx(0.8868, abs=5e-5)
    assert ranking.expected_loss == pytest.approx([0.00044, 0.01012], abs=5e-6)


@pytest.mark.parametrize(("a", "b"), [(0.5, 3), (29, 900), (30, 30), (30, 1e6), (5e5, 31), (4e4, 9e5)])
def test_beta_distribution_agrees_with_scipy(a, b):
    posterior, exact = Posterior.beta(np.full(99, float(a)), np.full(99, float(b))), stats.beta(a, b)
    levels = np.arange(1, 100) / 100
    assert posterior.cdf(exact.ppf(levels)) == pytest.approx(levels, abs=2e-4)
    assert exact.cdf(posterior.quantile(0.025)[0]) == pytest.approx(0.025, abs=2e-4)
    assert posterior.density(exact.ppf(levels)) == pytest.approx(exact.pdf(exact.ppf(levels)), rel=1e-6)


@given(st.lists(st.tuples(st.floats(-2, 2), st.floats(-9, 2)), min_size=2, max_size=6))
def test_normal_arms_of_very_unequal_spread(arms):
    mean, log_sd = np.array(arms).T
    expected = by_dense_sum([stats.norm(m, s) for m, s in zip(mean, np.exp(log_sd), strict=True)])
    assert one_group(Posterior.normal(mean, np.exp(log_sd))).prob_best == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([1, 1, 2], [1, 101, 100]),
        ([0.05, 0.3, 1.2], [4, 30, 900]),
        ([101, 99, 3], [1, 3, 0.5]),
        ([3, 3000, 31], [97, 97000, 900]),
    ],
)
def test_skewed_rates(a, b):
    expected = by_dense_sum([stats.beta(*shapes) for shapes in zip(a, b, strict=True)])
    assert one_group(Posterior.beta(floats(*a), floats(*b))).prob_best == pytest.approx(expected, abs=1e-3)


def test_a_thousand_arms_agree_with_random_draws():
    random = np.random.default_rng(1)
    a = random.binomial(2000, random.beta(30, 970, 1000)) + 1.0
    ranking = one_group(Posterior.beta(a, 2002 - a))
    top = np.argsort(-a)[:60]
    draws = random.beta(a[top], 2002 - a[top], (100_000, 60))
    assert ranking.prob_best[top] == pytest.approx(
        np.bincount(draws.argmax(1), minlength=60) / 1e5, abs=0.005
    )
    assert ranking.expected_loss[top] == pytest.approx(draws.max(1).mean() - draws.mean(0), abs=1e-4)


def test_interleaved_groups_are_ranked_apart_with_the_closed_form_loss():
    arms = Posterior.normal(floats(1, 7, 0, 7, 7, 5), floats(0.6, 1, 0.8, 1, 1, 1))
    ranking = rank_arms(arms, np.array([0, 3, 0, 3, 3, 1]))
    win = stats.norm.cdf(1)
    assert ranking.prob_best == pytest.approx([win, 1 / 3, 1 - win, 1 / 3, 1 / 3, 1], abs=1e-4)
    assert ranking.expected_loss[0] == pytest.approx(stats.norm.pdf(1) - stats.norm.sf(1), abs=1e-4)


def test_mirroring_swaps_the_winner():
    # Beta(2, 1) is above a uniform value with probability 2/3.
    first, second, flip = (
        Posterior.beta(floats(2), floats(1)),
        Posterior.beta(floats(1), floats(1)),
        np.array([True]),
    )
    assert prob_greater(first, second) == pytest.approx([2 / 3], abs=1e-4)
    assert prob_greater(first.mirrored(flip), second.mirrored(flip)) == pytest.approx([1 / 3], abs=1e-4)


def test_effective_trials_of_plain_counts_are_the_visitors():
    outcomes = np.repeat([1.0, 0.0], [40, 960])
    assert effective_trials(outcomes.mean(), outcomes.var(ddof=1) / 1000) == pytest.approx(1000)


def test_a_spread_far_below_the_last_digit_of_the_mean():
    ranking = one_group(Posterior.normal(floats(1e12, 1e12, 5), floats(1e-9, 1e-9, 1e-30)))
    assert ranking.prob_best == pytest.approx([0.5, 0.5, 0], abs=1e-4)
