"""A beta prior for a conversion rate, fitted to the arms of past tests."""

from typing import NamedTuple

import numpy as np
from scipy import special

from stats_py.arrays import Floats

FEWEST_ARMS = 10
_LOG_WEIGHT_BOUNDS = (np.log(2), np.log(10_000))
_LOGIT_BOUNDS = (-20, 20)


class RatePrior(NamedTuple):
    a: float
    b: float
    is_at_bound: bool


def fit_rate_prior(successes: Floats, trials: Floats) -> RatePrior:
    """Maximise the beta-binomial likelihood, which does not mistake sampling noise for spread.

    The prior's weight, a + b, is kept between 2 and 10,000.
    """
    from scipy import optimize

    failures = trials - successes

    def shapes(point: Floats) -> tuple[float, float]:
        weight = np.exp(point[1])
        return weight * special.expit(point[0]), weight * special.expit(-point[0])

    def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
        a, b = shapes(point)
        likelihood = special.betaln(a + successes, b + failures).mean() - special.betaln(a, b)
        shared = special.digamma(a + b) - special.digamma(a + b + trials).mean()
        by_a = special.digamma(a + successes).mean() - special.digamma(a) + shared
        by_b = special.digamma(b + failures).mean() - special.digamma(b) + shared
        return -likelihood, -np.array([(by_a - by_b) * a * b / (a + b), by_a * a + by_b * b])

    start = [special.logit((successes.sum() + 0.5) / (trials.sum() + 1)), np.log(100)]
    bounds = [_LOGIT_BOUNDS, _LOG_WEIGHT_BOUNDS]
    options = {"ftol": 1e-13, "gtol": 1e-7}
    best = optimize.minimize(loss_and_gradient, start, jac=True, bounds=bounds, options=options).x
    is_at_bound = bool(np.isclose(best[1], _LOG_WEIGHT_BOUNDS).any())

    # The likelihood is too flat to place its peak past eight digits; the root of its gradient is sharper.
    free = 1 if is_at_bound else 2
    root = optimize.root(
        lambda moved: loss_and_gradient(np.r_[moved, best[free:]])[1][:free], best[:free], tol=1e-13
    ).x
    if np.allclose(root, best[:free], rtol=0, atol=1e-2):
        best[:free] = root
    return RatePrior(*shapes(best), is_at_bound)
