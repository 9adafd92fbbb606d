"""Telling a missing day from a regular closing day."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stats_py.arrays import Flags, Ints
from stats_py.missing import divide

MIN_OPEN_SHARE = 0.9


class Gaps(NamedTuple):
    """Unbroken runs of absence. `first` and `last` are the first and last usual period missed."""

    store: Ints
    first: Ints
    last: Ints
    missed: Ints
    kind: NDArray[np.str_]


def usual_periods(is_open: Flags, recent: slice, periods_per_week: int) -> Flags:
    """Mark the weekdays on which each store was open at least half the time, in the weeks it traded."""
    weekday = np.arange(is_open.shape[1]) % periods_per_week
    seen = is_open[:, recent]
    trading = (
        np.logical_or.accumulate(seen, axis=1) & np.logical_or.accumulate(seen[:, ::-1], axis=1)[:, ::-1]
    )
    usual = np.empty((len(is_open), periods_per_week), dtype=bool)
    for day in range(periods_per_week):
        on_day = weekday[recent] == day
        usual[:, day] = 2 * seen[:, on_day].sum(axis=1) >= trading[:, on_day].sum(axis=1)
    return usual[:, weekday]


def has_full_history(is_open: Flags, usual: Flags) -> Flags:
    """Mark stores open on 90% of their usual days. Days when most of the chain was shut do not count."""
    present = is_open & usual
    chain_traded = 2 * present.sum(axis=0) >= (usual & is_open.any(axis=1, keepdims=True)).sum(axis=0)
    share = divide(present[:, chain_traded].sum(axis=1), usual[:, chain_traded].sum(axis=1))
    return share >= MIN_OPEN_SHARE


def find_gaps(is_open: Flags, usual: Flags) -> Gaps:
    """List each store's absences: `opening` before its first sale, `closure` after its last, else `gap`."""
    store, period = np.nonzero(usual & ~is_open)
    open_so_far = is_open.cumsum(axis=1, dtype=np.int32)[store, period]
    run = store * (is_open.shape[1] + 1) + open_so_far
    _, starts, missed = np.unique(run, return_index=True, return_counts=True)
    store, before = store[starts], open_so_far[starts]
    kind = np.select([before == is_open.sum(axis=1)[store], before == 0], ["closure", "opening"], "gap")
    return Gaps(store, period[starts], period[starts + missed - 1], missed, kind)
