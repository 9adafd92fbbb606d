"""A/A splits and planted effects, made from the moments of buckets of units rather than from the units."""

from dataclasses import replace

import numpy as np

from stats_py.arrays import Floats
from stats_py.missing import quietly
from stats_py.moments import Moments, W, X, Y


def random_halves(buckets: int, splits: int, rng: np.random.Generator) -> Floats:
    """Return 1 where a bucket is in an arm: a row for each split's control, then one for its treatment."""
    is_treated = rng.permuted(np.tile(np.arange(buckets) % 2, (splits, 1)), axis=1)
    return np.stack([1 - is_treated, is_treated], axis=1).reshape(2 * splits, buckets).astype(float)


@quietly
def pool(cells: Moments, members: Floats) -> Moments:
    """Merge cells ordered by bucket and day into ones ordered by row of `members` and day.

    It equals `Moments.merge`, but the groups may overlap, so hundreds of splits are one matrix product.
    """
    buckets = members.shape[1]

    def total(values: Floats) -> Floats:
        return (members @ values.reshape(buckets, -1)).reshape(-1, *values.shape[1:])

    centre = cells.merge(np.zeros(len(cells.units), dtype=np.int64), 1).mean
    offset = cells.mean - centre
    sums = cells.units[:, None] * offset
    units, pooled_sums = total(cells.units), total(sums)
    pooled_offset = pooled_sums / np.maximum(units, 1)[:, None]
    products = total(cells.scatter + sums[:, :, None] * offset[:, None, :])
    scatter = products - pooled_sums[:, :, None] * pooled_offset[:, None, :]
    return Moments(units, total(cells.visitors), total(cells.nonzero_units), centre + pooled_offset, scatter)


def transform_outcomes(cells: Moments, scale: Floats | float = 1.0, shift: Floats | float = 0.0) -> Moments:
    """Return the moments with every unit's y replaced by `scale * y + shift * w`."""
    matrix = np.tile(np.eye(4), (len(cells.units), 1, 1))
    matrix[:, Y, Y], matrix[:, Y, W] = scale, shift
    return replace(
        cells,
        mean=np.einsum("nij,nj->ni", matrix, cells.mean),
        scatter=matrix @ cells.scatter @ matrix.transpose(0, 2, 1),
    )


def flip_outcomes(cells: Moments, chance: Floats, rng: np.random.Generator) -> Moments:
    """Turn each 0 into a 1 with that chance, or each 1 into a 0 when it is negative. x too is 0 or 1."""
    ones, earlier_ones = cells.nonzero_units, np.rint(cells.units * cells.mean[:, X])
    both = np.rint(cells.scatter[:, Y, X] + ones * cells.mean[:, X])
    candidates = np.where(chance > 0, cells.units - ones, ones)
    with_earlier = np.where(chance > 0, earlier_ones - both, both)
    counts = np.stack([with_earlier, candidates - with_earlier]).astype(np.int64)
    flipped = np.sign(chance) * rng.binomial(counts, np.abs(chance))
    ones, both = ones + flipped.sum(axis=0), both + flipped[0]

    mean, scatter = cells.mean.copy(), cells.scatter.copy()
    mean[:, Y] = ones / np.maximum(cells.units, 1)
    scatter[:, Y, Y] = ones * (1 - mean[:, Y])
    scatter[:, Y, X] = scatter[:, X, Y] = both - ones * mean[:, X]
    return replace(cells, nonzero_units=ones, mean=mean, scatter=scatter)
