"""Charts with two axes, as SVG paths in a box of 1,000 by 1,000 that the page stretches to fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Literal, NamedTuple

from liftwell.report.axes import Axis

Point = tuple[float, float]


@dataclass(frozen=True)
class Series:
    """A missing value breaks the line. Style 0 is the control's; the others have a colour and a dash each."""

    name: str
    style: int
    x: Sequence[float]
    y: Sequence[float | None]
    low: Sequence[float | None] = ()
    high: Sequence[float | None] = ()
    shape: Literal["line", "area", "steps", "dots", "columns"] = "line"
    """For columns, `x` holds their edges."""


class Drawing(NamedTuple):
    series: Series
    fill: str
    line: str
    dots: str


@dataclass(frozen=True)
class Plot:
    kind: ClassVar = "plot"
    series: Sequence[Series]
    x: Axis
    y: Axis
    rule: float | None = None
    """A level to mark, such as no change."""
    x_title: str = ""
    y_title: str = ""

    @property
    def drawings(self) -> list[Drawing]:
        return [self._draw(series) for series in self.series]

    def _draw(self, series: Series) -> Drawing:
        if series.shape == "columns":
            columns = zip(pairwise(series.x), series.y, strict=True)
            outlines = [[(a, 0), (a, y or 0), (b, y or 0), (b, 0)] for (a, b), y in columns]
            return Drawing(series, "".join(self._path(each) + "Z" for each in outlines), "", "")
        runs = _runs(series.x, series.y)
        if series.shape == "dots":
            runs = [[point] for run in runs for point in run]
        if series.shape == "steps":
            runs = [[run[0], *(p for a, b in pairwise(run) for p in ((b[0], a[1]), b))] for run in runs]
        if series.shape == "area":
            outlines = [[(run[0][0], 0), *run, (run[-1][0], 0)] for run in runs]
        else:
            edges = zip(_runs(series.x, series.low), _runs(series.x, series.high), strict=False)
            outlines = [[*low, *reversed(high)] for low, high in edges]
        return Drawing(
            series,
            fill="".join(self._path(outline) + "Z" for outline in outlines),
            line="".join(self._path(run) for run in runs if len(run) > 1),
            dots="".join(self._path(run) + "h0" for run in runs if len(run) == 1),
        )

    def _path(self, points: Sequence[Point]) -> str:
        # A large report has millions of points, so the axes' arithmetic is done in line.
        left, top = self.x.low, self.y.high
        across, down = 1000 / (self.x.high - left), 1000 / (top - self.y.low)
        return "M" + " ".join([f"{round((x - left) * across)},{round((top - y) * down)}" for x, y in points])


def _runs(x: Sequence[float], y: Sequence[float | None]) -> list[list[Point]]:
    runs: list[list[Point]] = [[]]
    for across, up in zip(x, y, strict=False):
        if up is None:
            runs.append([])
        else:
            runs[-1].append((across, up))
    return [run for run in runs if run]
