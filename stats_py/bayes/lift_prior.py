"""A prior on the true log lift, which shrinks a lucky estimate towards what past tests achieved.

The log lift is `scale` times Student's t with 4 degrees of freedom, centred on 0. Written as a
mixture of normals, its posterior is a mixture of normals too.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from stats_py.arrays import Flags, Floats, Ints

FEWEST_COMPARISONS = 20
_SMALLEST_SCALE, _LARGEST_SCALE = 0.001, 1.0
_PRECISIONS = np.geomspace(20, 1e-6, 200)
_WEIGHTS = special.softmax(2 * np.log(_PRECISIONS) - 2 * _PRECISIONS)
_STEP = np.log(_PRECISIONS[0] / _PRECISIONS[1])


class LiftPrior(NamedTuple):
    scale: Floats
    is_at_bound: Flags


class ShrunkenLift(NamedTuple):
    """The posterior of the log lift. The expected fall and rise are the means of its two sides."""

    mean: Floats
    low: Floats
    high: Floats
    prob_positive: Floats
    expected_fall: Floats
    expected_rise: Floats


def fit_lift_priors(log_lift: Floats, variance: Floats, counts: Ints) -> LiftPrior:
    """Fit the scale by marginal likelihood to the first `count` comparisons, for each of `counts`.

    Candidate scales are spaced like the mixture's components, so they all share one table of normal
    densities, and a running sum gives every length of history at once.
    """
    scale_count = int(np.ceil(2 * np.log(_LARGEST_SCALE / _SMALLEST_SCALE) / _STEP)) + 1
    steps = np.arange(scale_count + len(_WEIGHTS) - 1)
    total = _SMALLEST_SCALE**2 / _PRECISIONS[0] * np.exp(_STEP * steps) + variance[:, None]
    density = np.exp(-0.5 * log_lift[:, None] ** 2 / total) / np.sqrt(total)
    mixtures = np.array([np.pad(_WEIGHTS, (shift, scale_count - 1 - shift)) for shift in range(scale_count)])
    likelihood = np.log(np.maximum(density @ mixtures.T, 1e-300)).cumsum(axis=0)[counts - 1]

    best = likelihood.argmax(axis=1)
    is_at_bound = (best == 0) | (best == scale_count - 1)
    around = np.clip(best[:, None] + [-1, 0, 1], 0, scale_count - 1)
    left, peak, right = np.take_along_axis(likelihood, around, axis=1).T
    vertex = np.divide(
        left - right, 2 * (left - 2 * peak + right), out=np.zeros(len(best)), where=~is_at_bound
    )
    scale = _SMALLEST_SCALE * np.exp(_STEP / 2 * (best + vertex))
    return LiftPrior(np.minimum(scale, _LARGEST_SCALE), is_at_bound)


def shrink_lift(log_lift: Floats, variance: Floats, scale: Floats, level: float = 0.95) -> ShrunkenLift:
    """Return the posterior of each true log lift, with a central credible interval."""
    prior = scale[:, None] ** 2 / _PRECISIONS
    total = prior + variance[:, None]
    weight = special.softmax(
        np.log(_WEIGHTS) - 0.5 * (log_lift[:, None] ** 2 / total + np.log(total)), axis=1
    )
    mean, sd = prior / total * log_lift[:, None], np.sqrt(prior / total * variance[:, None])

    def quantile(probability: float) -> Floats:
        # A mixture's quantile lies between those of its components.
        of_components = mean + special.ndtri(probability) * sd
        low, high = of_components.min(axis=1), of_components.max(axis=1)
        for _ in range(20):
            middle = (low + high) / 2
            is_below = (weight * special.ndtr((middle[:, None] - mean) / sd)).sum(axis=1) < probability
            low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
        return (low + high) / 2

    z = mean / sd
    overlap = sd * np.exp(-0.5 * z**2) / np.sqrt(2 * np.pi)
    return ShrunkenLift(
        mean=(weight * mean).sum(axis=1),
        low=quantile((1 - level) / 2),
        high=quantile((1 + level) / 2),
        prob_positive=(weight * special.ndtr(z)).sum(axis=1).clip(max=1),
        expected_fall=(weight * (overlap - mean * special.ndtr(-z))).sum(axis=1),
        expected_rise=(weight * (overlap + mean * special.ndtr(z))).sum(axis=1),
    )
