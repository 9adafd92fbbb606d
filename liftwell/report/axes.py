"""Axes that place values from 0 to 100, so that a chart fits any width while its text keeps its size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from liftwell.report.formats import Unit

_TICKS = 4
_MARGIN = 0.05


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    labels: dict[float, str]

    def place(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low) * 100

    def within(self, value: float) -> float:
        return round(min(max(self.place(value), 0), 100), 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.within(value), label) for value, label in self.labels.items()]


def number_axis(values: Iterable[float | None], unit: Unit, margin: float = _MARGIN) -> Axis:
    """Return an axis that holds the values, with ticks at round numbers."""
    known = [value for value in values if value is not None] or [0.0]
    low, high = min(known), max(known)
    if high - low <= 1e-9 * abs(high):
        reach = abs(high) / 10 or 0.01
        low, high = low - reach, high + reach
    room = (high - low) * margin
    low, high = low - room, high + room
    power = math.floor(math.log10((high - low) / _TICKS))
    steps = (
        (multiple * 10.0**exponent, exponent) for exponent in (power, power + 1) for multiple in (1, 2, 5)
    )
    step, exponent = next(each for each in steps if (high - low) / each[0] <= _TICKS + 1)
    decimals = -exponent - (2 if unit.is_percent else 0)
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return Axis(low, high, {k * step: unit.with_decimals(k * step, decimals) for k in multiples})


def date_axis(ordinals: Iterable[float]) -> Axis:
    days = list(ordinals)
    first, last = int(min(days)), int(max(days))
    dates = [date.fromordinal(ordinal) for ordinal in range(first, last + 1)]
    is_long = len(dates) > 150
    if is_long:
        dates = [when for when in dates if when.day == 1]
    step = max(math.ceil((len(dates) - 1) / (_TICKS - 0.5)), 1)
    labels = {
        float(when.toordinal()): f"{when:%b %Y}" if is_long else f"{when.day} {when:%b}"
        for when in dates[::step]
    }
    return Axis(first, last, labels) if last > first else Axis(first - 1, last + 1, labels)
