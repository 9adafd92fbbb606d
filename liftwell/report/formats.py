"""Numbers and dates as people read them. A missing figure is a dash."""

import math
from dataclasses import dataclass
from datetime import date

MISSING = "\N{EN DASH}"


@dataclass(frozen=True)
class Unit:
    is_percent: bool = False
    is_signed: bool = False
    digits: int = 3
    """Significant digits."""
    percent_sign: str = "%"

    def __call__(self, value: float | None) -> str:
        if value is None:
            return MISSING
        size = abs(value) * (100 if self.is_percent else 1)
        decimals = self.digits - 1 - math.floor(math.log10(size)) if size else 0
        if self.is_percent and self.is_signed:
            decimals = 2 if 0 < size < 0.05 else int(size < 100)  # as in the decision's sentence
        return self.with_decimals(value, decimals)

    def span(self, low: float | None, high: float | None) -> str:
        return "" if low is None or high is None else f"{self(low)} to {self(high)}"

    def with_decimals(self, value: float, decimals: int) -> str:
        shown, sign = value * (100 if self.is_percent else 1), "+" if self.is_signed and value else ""
        if decimals > 8 or abs(shown) >= 1e12:
            text = f"{shown:{sign}.3g}"
        elif abs(shown) >= 1e6:
            text = f"{shown / 1e6:{sign},.{min(max(decimals + 6, 0), 4)}f}M"
        else:
            text = f"{shown:{sign},.{max(decimals, 0)}f}"
        return text + (self.percent_sign if self.is_percent else "")


NUMBER = Unit(digits=4)
CHANGE = Unit(is_signed=True)
RATE = Unit(is_percent=True)
SHARE = Unit(is_percent=True, digits=2)
LIFT = Unit(is_percent=True, is_signed=True)
POINTS = Unit(is_percent=True, is_signed=True, percent_sign=" pts")
ROUGH = Unit(digits=2)


def unit_of(metric_type: str | None) -> Unit:
    return RATE if metric_type == "conversion" else NUMBER


def difference_unit(metric_type: str | None) -> Unit:
    return POINTS if metric_type == "conversion" else CHANGE


def chance(probability: float | None) -> str:
    """Never 0% or 100%, which would claim certainty."""
    if probability is None:
        return MISSING
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def count(number: float | None) -> str:
    return MISSING if number is None else f"{number:,.0f}"


def counted(number: float | None, noun: str) -> str:
    return f"{count(number)}\N{NO-BREAK SPACE}{noun}{'' if number == 1 else 's'}"


def day(when: date | None) -> str:
    return MISSING if when is None else f"{when.day} {when:%b %Y}"
