"""The `posterior_densities` and `pairwise_probabilities` tables, for the leading variants."""

import numpy as np
import pyarrow as pa

from stats_py.bayes.ranking import prob_greater
from stats_py.groups import expand
from stats_py.tables.arms import METRIC_KEYS
from stats_py.tables.columns import columns_of, flags, floats, group_ids, matching_rows, to_table
from stats_py.tables.posteriors import posterior_of

MOST_VARIANTS = 20
DENSITY_POINTS = 80


def posterior_densities(posteriors: pa.Table) -> pa.Table:
    """Points along the posterior of each leading variant, covering all but 0.02% of it."""
    arms = _contenders(posteriors)
    posterior = posterior_of(arms)
    low, high = posterior.quantile(1e-4), posterior.quantile(1 - 1e-4)
    row, point = expand(np.full(arms.num_rows, DENSITY_POINTS))
    # Midpoints stay clear of 0 and 1, where a beta density can be infinite.
    value = low[row] + (high - low)[row] * (point + 0.5) / DENSITY_POINTS
    keys = arms.select([*METRIC_KEYS, "variant"]).take(row)
    return to_table({**columns_of(keys), "value": value, "density": posterior[row].density(value)})


def pairwise_probabilities(posteriors: pa.Table) -> pa.Table:
    """One row per ordered pair of leading variants."""
    arms = _contenders(posteriors)
    first, second = matching_rows(arms, arms, METRIC_KEYS)
    first, second = first[first < second], second[first < second]
    oriented = posterior_of(arms).mirrored(flags(arms, "lower_is_better"))
    probability = prob_greater(oriented[first], oriented[second])
    variant, other = np.r_[first, second], np.r_[second, first]
    order = np.lexsort((other, variant))
    return to_table(
        {
            **columns_of(arms.take(variant[order]), [*METRIC_KEYS, "variant"]),
            "other_variant": arms["variant"].take(other[order]),
            "prob_better": np.r_[probability, 1 - probability][order],
        }
    )


def _contenders(posteriors: pa.Table) -> pa.Table:
    """Keep the control and the variants with the least expected loss."""
    arms = posteriors.filter(~np.isnan(floats(posteriors, "posterior_mean")))
    group = group_ids(arms, METRIC_KEYS)
    order = np.lexsort((floats(arms, "expected_loss"), ~flags(arms, "is_control"), group))
    place = expand(np.bincount(group))[1]
    return arms.take(np.sort(order[place < MOST_VARIANTS]))
