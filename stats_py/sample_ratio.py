"""Whether units were split between arms as planned. The last axis of counts is the arm."""

import numpy as np
from scipy import special

from stats_py.arrays import Floats
from stats_py.missing import divide, quietly

CONCENTRATION = 100
"""The weight of the alternative's Dirichlet prior around the plan: most sensitive to small faults."""


@quietly
def log_bayes_factor(counts: Floats, shares: Floats) -> Floats:
    """Return the evidence against the planned shares. Arms planned at 0 are left out.

    Its exponential is a martingale under the plan, so 1 over its largest value so far is a p-value.
    """
    is_planned = shares > 0
    counts = np.where(is_planned, counts, 0)
    return _log_marginal(counts, CONCENTRATION * shares) - special.xlogy(counts, shares).sum(axis=-1)


def running_evidence(new_units: Floats, shares: Floats) -> Floats:
    """Return the log Bayes factor after each day, from new units by day, period and arm."""
    return log_bayes_factor(np.cumsum(new_units, axis=-3), shares).sum(axis=-1)


def p_from_evidence(log_evidence: Floats) -> Floats:
    return np.exp(-np.maximum(log_evidence, 0))


def chi_squared(counts: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Return Pearson's statistic and its degrees of freedom, over the arms with a planned share."""
    is_planned = shares > 0
    total = np.where(is_planned, counts, 0).sum(axis=-1, keepdims=True)
    statistic = np.nansum(divide((counts - total * shares) ** 2, total * shares), axis=-1)
    return statistic, (is_planned.sum(axis=-1) - 1.0) * (total[..., 0] > 0)


def change_evidence(new_units: Floats) -> Floats:
    """Return the log evidence that some period's split changed after each day but the last.

    It needs no plan, and is discounted for the number of days and periods tried.
    """
    so_far = np.cumsum(new_units, axis=-3)
    before, whole = so_far[..., :-1, :, :], so_far[..., -1:, :, :]
    flat = (whole > 0).astype(float)
    apart = _log_marginal(before, flat) + _log_marginal(whole - before, flat)
    return (apart - _log_marginal(whole, flat)).max(axis=-1) - np.log(before.shape[-3] * before.shape[-2])


def _log_marginal(counts: Floats, prior: Floats) -> Floats:
    """The log chance of one ordering of the counts, under a Dirichlet prior that may skip arms."""
    weight = np.where(prior > 0, prior, 1)
    total = np.maximum(prior.sum(axis=-1), 1)
    arms = (special.gammaln(weight + counts) - special.gammaln(weight)).sum(axis=-1)
    return arms - special.gammaln(total + counts.sum(axis=-1)) + special.gammaln(total)
