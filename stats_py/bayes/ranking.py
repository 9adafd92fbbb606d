"""Probability of being best and expected loss, by adaptive quadrature over many groups at once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from stats_py.arrays import Flags, Floats, Ints
from stats_py.bayes.posterior import Posterior

_TAIL = 1e-7
_FIRST_CELLS = 8
_LARGEST_RISE = 0.2
_LARGEST_ERROR = 3e-4
_MOST_HALVINGS = 60
_ARMS_PER_BATCH = 1024  # Keeps the working arrays in the processor's cache.


class Ranking(NamedTuple):
    prob_best: Floats
    expected_loss: Floats


def rank_arms(arms: Posterior, group: Ints) -> Ranking:
    """Return each arm's chance of having its group's highest mean, and the mean given up by choosing it.

    >>> arms = Posterior.beta(np.array([40.93, 30.93]), np.array([992.73, 1002.73]))
    >>> rank_arms(arms, np.array([0, 0])).prob_best.round(3)
    array([0.887, 0.113])
    """
    prob_best, expected_loss = np.empty(len(group)), np.empty(len(group))
    order = np.lexsort((-arms.mean, group))
    sizes = np.bincount(group)[group[order]]
    for size in np.unique(sizes):
        members = order[sizes == size].reshape(-1, size)
        members = members[np.argsort(arms.is_beta[members[:, 0]], kind="stable")]
        step = max(1, _ARMS_PER_BATCH // size)
        for start in range(0, len(members), step):
            batch = np.ascontiguousarray(members[start : start + step].T)
            prob_best[batch], expected_loss[batch] = _integrate(arms[batch])
    return Ranking(prob_best, expected_loss)


def prob_greater(first: Posterior, second: Posterior) -> Floats:
    """Return, pair by pair, the probability that the first mean is above the second."""
    probability = special.ndtr((first.mean - second.mean) / np.hypot(first.sd, second.sd))
    rates = first.is_beta
    pairs = Posterior.beta(np.r_[first.a[rates], second.a[rates]], np.r_[first.b[rates], second.b[rates]])
    count = rates.sum()
    probability[rates] = rank_arms(pairs, np.tile(np.arange(count), 2)).prob_best[:count]
    return probability


def _integrate(arms: Posterior) -> Ranking:
    """Rank arms laid out as (arm, group), with each group's leader first.

    The CDF of the maximum is the product of the arms' CDFs. Its rise over a cell is shared among the
    arms in proportion to the rise in their log CDFs. Cells are halved until that has settled.
    """
    # Measured from the leader, a spread keeps its digits however large the means are.
    arms = replace(arms, mean=np.where(arms.is_beta, arms.mean, arms.mean - arms.mean[0]))
    group_count = arms.mean.shape[1]
    edges = np.linspace(arms[0].quantile(_TAIL), arms.quantile(1 - _TAIL).max(axis=0), _FIRST_CELLS + 1)
    group = np.tile(np.arange(group_count), _FIRST_CELLS + 1)
    at_edges = _evaluate(arms, group, edges.ravel())
    group, low, high = group[group_count:], at_edges[:, :-group_count], at_edges[:, group_count:]

    prob_best, leader_loss = np.zeros(arms.mean.shape), np.zeros(group_count)
    for halvings in range(_MOST_HALVINGS + 1):
        middle = _evaluate(arms, group, (low[_X] + high[_X]) / 2)
        halves = _shares(low, middle) + _shares(middle, high)
        error = halves - _shares(low, high)
        done = _is_gentle(low, high) & (np.abs(error).max(axis=0) < _LARGEST_ERROR)
        done |= halvings == _MOST_HALVINGS

        # Richardson's extrapolation for the shares, Simpson's rule for the loss.
        bins = np.arange(len(prob_best))[:, None] * group_count + group
        shares = (halves + error / 3) * done
        prob_best += np.bincount(bins.ravel(), shares.ravel(), prob_best.size).reshape(prob_best.shape)
        overtaken = (_overtaken(low) + 4 * _overtaken(middle) + _overtaken(high)) / 6
        leader_loss += np.bincount(group, overtaken * (high[_X] - low[_X]) * done, group_count)
        if done.all():
            break
        low, middle, high = (points.compress(~done, axis=1) for points in (low, middle, high))
        group, low, high = np.tile(group[~done], 2), np.hstack([low, middle]), np.hstack([middle, high])

    prob_best = prob_best.clip(min=0)
    return Ranking(prob_best / prob_best.sum(axis=0), leader_loss + (arms.mean[0] - arms.mean))


# The rows of an evaluated set of points: position, CDF of the maximum, then each arm's log CDF.
_X, _MAXIMUM, _LEADER, _ARMS = 0, 1, 2, slice(2, None)


def _evaluate(arms: Posterior, group: Ints, x: Floats) -> Floats:
    log_cdf = np.log(np.maximum(arms[:, group].cdf(x), 1e-300))
    return np.vstack([x, np.exp(log_cdf.sum(axis=0)), log_cdf])


def _shares(low: Floats, high: Floats) -> Floats:
    rise = np.maximum(high[_ARMS] - low[_ARMS], 1e-300)
    return rise / rise.sum(axis=0) * (high[_MAXIMUM] - low[_MAXIMUM])


def _overtaken(points: Floats) -> Floats:
    """The probability that the leader is below the point while another arm is above it."""
    return np.maximum(np.exp(points[_LEADER]) - points[_MAXIMUM], 0)


def _is_gentle(low: Floats, high: Floats) -> Flags:
    """Whether no CDF that matters jumps inside the cell, where three points could miss it."""
    rise = np.exp(high[_ARMS]) - np.exp(low[_ARMS])
    steepest = np.where(high[_MAXIMUM] > _TAIL, rise.max(axis=0), rise[0])
    return np.maximum(steepest, high[_MAXIMUM] - low[_MAXIMUM]) < _LARGEST_RISE
