"""Whether sales are daily or weekly, and how far they reach."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from stats_py.arrays import Ints
from stats_py.pilots.panel import CannotJudge
from stats_py.tables.columns import Dates

MIN_SHARE_REPORTING = 0.2


@dataclass(frozen=True)
class Calendar:
    """`stop` is the first date not yet covered. `strays` counts the store-days that lie off the calendar."""

    first: date
    stop: date
    step_days: int
    strays: int


def read_calendar(dates: Dates, stores: Ints) -> Calendar:
    """Read the calendar from the sorted dates with sales, and the number of stores that have each.

    A date that few stores have neither starts nor ends the data, so one mistyped row finishes no pilot.
    """
    if not len(dates):
        raise CannotJudge("no_history", "There are no store sales.")
    common = dates[stores >= MIN_SHARE_REPORTING * np.median(stores)]
    step = int(np.median(np.diff(common).astype(int))) if len(common) > 1 else 1
    if step > 7:
        raise CannotJudge(
            "unsupported_grain", f"Sales are {step} days apart. Pilots need daily or weekly ones."
        )
    step = 7 if step == 7 else 1
    weekdays = common.astype(int) % 7
    if step == 7:
        common = common[weekdays == np.bincount(weekdays).argmax()]
    stop = common[-1] + step
    # A chain that never opens on Sundays is complete through Sunday once it has Saturday.
    while step == 1 and len(common) >= 14 and stop.astype(int) % 7 not in weekdays:
        stop += 1
    is_on = (dates >= common[0]) & (dates < stop) & ((dates - common[0]).astype(int) % step == 0)
    return Calendar(common[0].item(), stop.item(), step, int(stores[~is_on].sum()))
