"""Pearson's chi-squared test of whether arms share one mix of categories."""

from typing import NamedTuple

import numpy as np

from stats_py.arrays import Floats

MIN_EXPECTED = 5


class MixTest(NamedTuple):
    """The statistic is NaN when fewer than two categories are left."""

    statistic: float
    df: int


def compare_mixes(counts: Floats) -> MixTest:
    """Test a table of arms by categories, merging the rarest until every expected count reaches 5."""
    counts = counts[:, counts.sum(axis=0) > 0]
    counts = counts[:, np.argsort(counts.sum(axis=0), kind="stable")]
    arms, totals = counts.sum(axis=1), counts.sum(axis=0)
    if arms.min() == 0:
        return MixTest(np.nan, 0)
    needed = MIN_EXPECTED * arms.sum() / arms.min()
    merged = max(int((totals < needed).sum()), int(np.searchsorted(np.cumsum(totals), needed)) + 1)
    counts = np.column_stack([counts[:, :merged].sum(axis=1), counts[:, merged:]])
    if counts.shape[1] < 2:
        return MixTest(np.nan, 0)
    expected = np.outer(arms, counts.sum(axis=0)) / arms.sum()
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return MixTest(((counts - expected) ** 2 / expected).sum(), df)
