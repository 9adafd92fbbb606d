"""One series around one launch, with its gaps filled so that methods can fit it."""

from dataclasses import dataclass

import numpy as np

from stats_py.arrays import Flags, Floats
from stats_py.missing import divide
from stats_py.pilots.panel import RECENT_DAYS

MIN_DONORS_OPEN = 0.1


@dataclass(frozen=True)
class Window:
    """Rows are the donors, then the pilot stores. Columns are `history` periods, then the pilot's.

    Filled values serve only to fit: lifts are taken over `observed` periods, as filling would dilute them.
    """

    values: Floats
    expected: Floats
    observed: Flags
    donors: int
    history: int
    periods_per_week: int

    @property
    def before(self) -> Floats:
        return self.values[:, : self.history]

    @property
    def during(self) -> Floats:
        return self.values[:, self.history :]

    def last_days(self, days: int) -> slice:
        return last_days(days, self.history, self.periods_per_week)


def last_days(days: int, history: int, periods_per_week: int) -> slice:
    """Return the columns of the last `days` before launch."""
    return slice(max(0, history - days * periods_per_week // 7), history)


def fill_window(raw: Floats, donors: int, history: int, periods_per_week: int) -> Window:
    """Fill each gap with the store's recent level x its weekday habit x the donors' index for that period."""
    observed = ~np.isnan(raw)
    # A period that hardly any donor has offers nothing to compare with.
    observed &= observed[:donors].mean(axis=0) >= MIN_DONORS_OPEN
    sales, seen = np.where(observed, raw, 0.0), observed.astype(float)

    index = np.ones(raw.shape[1])
    for _ in range(3):
        level = _positive_or_one(divide(sales[:, :history].sum(axis=1), seen[:, :history] @ index[:history]))
        index = _positive_or_one(divide(sales[:donors].sum(axis=0), level[:donors] @ seen[:donors]))
    expected = np.outer(level, index)

    for day in range(periods_per_week):
        past = np.s_[:, day:history:periods_per_week]
        # One typical day on both sides keeps the habit near 1 for a weekday that is seldom open.
        habit = (sales[past].sum(axis=1) + level) / ((expected[past] * seen[past]).sum(axis=1) + level)
        expected[:, day::periods_per_week] *= _positive_or_one(habit)[:, None]

    recent = np.s_[:, last_days(RECENT_DAYS, history, periods_per_week)]
    drift = divide(sales[recent].sum(axis=1), (expected[recent] * seen[recent]).sum(axis=1))
    expected *= _positive_or_one(drift)[:, None]
    return Window(np.where(observed, raw, expected), expected, observed, donors, history, periods_per_week)


def _positive_or_one(factors: Floats) -> Floats:
    return np.where(factors > 0, factors, 1.0)
