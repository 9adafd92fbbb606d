"""The two inputs of every step: the chain's sales, and the pilot to look at in them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from stats_py.arrays import Flags, Floats

RECENT_DAYS = 84
MIN_HISTORY_DAYS = 56


class CannotJudge(Exception):
    """The data does not support this step. `reason` is the code that result tables show."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


@dataclass(frozen=True)
class Metric:
    """The sum of one series, or the ratio of the sums of two."""

    name: str
    series: tuple[str, ...]
    lower_is_better: bool = False


TURNOVER = Metric("turnover", ("turnover",))
STANDARD_METRICS = (
    TURNOVER,
    Metric("traffic", ("receipts",)),
    Metric("average_check", ("turnover", "receipts")),
    Metric("margin", ("margin",)),
)


@dataclass(frozen=True)
class Panel:
    """Each series is stores x periods, NaN where a store has no figure. A period is a day or a week.

    A store is open in the periods where it has a turnover. The panel ends where the complete data ends.
    """

    store_ids: NDArray[np.str_]
    first_date: date
    step_days: int
    series: Mapping[str, Floats]
    metrics: tuple[Metric, ...] = STANDARD_METRICS
    attributes: Mapping[str, NDArray[np.str_]] = field(default_factory=dict)

    @property
    def periods(self) -> int:
        return self.series["turnover"].shape[1]

    @property
    def periods_per_week(self) -> int:
        return 7 // self.step_days

    def position(self, day: date) -> int:
        """Return the first period dated on or after `day`. It may lie outside the panel."""
        return -((self.first_date - day).days // self.step_days)

    def date_of(self, position: int) -> date:
        return self.first_date + timedelta(days=position * self.step_days)

    def among(self, store_ids: Iterable[str]) -> Flags:
        return np.isin(self.store_ids, np.array(list(store_ids), dtype=str))

    def between(self, series: str, first: int, stop: int) -> Floats:
        """Return periods `first` up to `stop` of a series, with NaN for those after the panel's end."""
        held = self.series[series][:, first:stop]
        lacking = stop - first - held.shape[1]
        return np.pad(held, ((0, 0), (0, lacking)), constant_values=np.nan) if lacking else held

    def metric(self, name: str) -> Metric:
        by_name = {metric.name: metric for metric in self.metrics}
        if name not in by_name:
            raise CannotJudge("unknown_metric", f"'{name}' is not one of {', '.join(by_name)}.")
        return by_name[name]


@dataclass(frozen=True)
class Design:
    """A pilot. `end` is excluded; `selection` is None when nobody recorded how the stores were chosen."""

    start: date
    end: date
    stores: tuple[str, ...]
    primary: str = "turnover"
    selection: tuple[str, ...] | None = None
    method: str | None = None
    effect: float | None = None
    alpha: float = 0.05
    history_days: int | None = None
    stores_in_other_pilots: frozenset[str] = frozenset()

    def fitting_days(self, step_days: int) -> int:
        """A year of days or two of weeks, so that the fit has seen the pilot's season."""
        return self.history_days or (364 if step_days == 1 else 728)
