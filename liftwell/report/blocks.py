"""What a page is made of. Each kind of chart is drawn by the macro of the same name in templates/charts.html."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from liftwell.report.axes import Axis, number_axis
from liftwell.report.formats import Unit
from liftwell.report.plots import Plot
from liftwell.report.wording import Badge

MAX_ROWS = 30


@dataclass(frozen=True)
class Interval:
    label: str
    value: float | None
    low: float | None = None
    high: float | None = None
    detail: str = ""
    badge: Badge | None = None
    note: str = ""
    marker: float | None = None
    """A second estimate, drawn as a ring."""


@dataclass(frozen=True)
class Intervals:
    """Estimates with their ranges, as boxes around a line at 0."""

    kind: ClassVar = "intervals"
    rows: Sequence[Interval]
    unit: Unit

    @property
    def axis(self) -> Axis:
        """A range far wider than the others runs off the edge, and does not squeeze them."""
        ranges = [(row.low, row.high) for row in self.rows if row.low is not None and row.high is not None]
        widths = sorted(high - low for low, high in ranges)
        ends = [
            end
            for low, high in ranges
            if high - low <= 4 * widths[(len(widths) - 1) // 2]
            for end in (low, high)
        ]
        return number_axis(
            [0, *ends, *(each for row in self.rows for each in (row.value, row.marker))], self.unit
        )


class Bar(NamedTuple):
    label: str
    share: float
    text: str
    style: int = 1


@dataclass(frozen=True)
class Bars:
    kind: ClassVar = "bars"
    rows: Sequence[Bar]


class Shade(NamedTuple):
    """A cell of a heat map. `depth` runs from 0 to 1."""

    text: str
    depth: float
    detail: str = ""
    is_marked: bool = False


@dataclass(frozen=True)
class Grid:
    """A table. Its first `text_columns` hold words, and the rest figures."""

    kind: ClassVar = "grid"
    headers: Sequence[str]
    rows: Sequence[Sequence[str | Badge | Shade]]
    text_columns: int = 1


@dataclass(frozen=True)
class Figure:
    title: str
    chart: Intervals | Bars | Grid | Plot
    caption: str = ""
    tag: str = ""
    is_wide: bool = False


@dataclass(frozen=True)
class Section:
    """One with no figure is left off the page."""

    title: str
    figures: Sequence[Figure | None]
    introduction: str = ""
    is_folded: bool = False


class Link(NamedTuple):
    """A page's entry in the index."""

    path: str
    name: str
    badge: Badge | None
    sentence: str
    facts: str
    warnings: int


@dataclass(frozen=True)
class Page:
    path: str
    name: str
    sentence: str
    badge: Badge | None = None
    description: str = ""
    facts: str = ""
    warnings: Sequence[tuple[str, str]] = ()
    tiles: Sequence[tuple[str, str]] = ()
    lists: dict[str, list[Link]] = field(default_factory=dict)
    sections: Sequence[Section] = ()

    @property
    def link(self) -> Link:
        return Link(self.path, self.name, self.badge, self.sentence, self.facts, len(self.warnings))


def sentences(*parts: object) -> str:
    """Join the parts that are text, so that `condition and "..."` adds a sentence."""
    return " ".join(part for part in parts if isinstance(part, str) and part)


def left_off(rows: Sequence[object], table: str, limit: int = MAX_ROWS) -> str:
    return f"{len(rows) - limit:,} more are in the table {table}." if len(rows) > limit else ""


def depths(values: Iterable[float], lower_is_better: bool = False) -> list[float]:
    """Spread values from 0 for the worst to 1 for the best."""
    gains = [-value if lower_is_better else value for value in values]
    low, high = min(gains, default=0), max(gains, default=0)
    return [(gain - low) / (high - low) if high > low else 0.5 for gain in gains]
