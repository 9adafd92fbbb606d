"""Figures over the days of an experiment. Each day holds all the data up to then."""

from collections.abc import Sequence

from liftwell.report.axes import Axis, date_axis, number_axis
from liftwell.report.blocks import Figure, sentences
from liftwell.report.formats import SHARE, Unit
from liftwell.report.pages.common import change_in
from liftwell.report.pages.metric import MetricView
from liftwell.report.plots import Plot, Series

# More bands than this hide each other.
MAX_BANDS = 4
SHARE_AXIS = number_axis([0, 1], SHARE, margin=0.02)


def change_over_time(metric: MetricView) -> Figure | None:
    of, unit = change_in(metric.treatments)
    series = _series(metric, of, f"{of}_low", f"{of}_high")
    if not series:
        return None
    has_band = any(end is not None for each in series for end in each.low)
    caption = sentences(
        "The change against the control, as it stood each day.",
        has_band and "The band is its likely range, which narrows as visitors add up.",
    )
    return Figure(
        "The change over time", Plot(series, _dates(series), _settled(series, unit, 0), rule=0), caption
    )


def level_over_time(metric: MetricView) -> Figure | None:
    series = _series(metric, "posterior_mean", "posterior_low", "posterior_high") or _series(metric, "mean")
    if not series:
        return None
    caption = sentences(
        f"Each variant's estimated {metric.noun} among all its visitors so far.",
        metric.results[0]["metric_type"] in ("conversion", "count", "sum")
        and "It can climb just because they have had longer.",
        series[0].low and "Bands are likely ranges, and can overlap even when the change is clear.",
    )
    return Figure(
        f"The {metric.noun} over time", Plot(series, _dates(series), _settled(series, metric.unit)), caption
    )


def chance_over_time(metric: MetricView) -> Figure | None:
    series = _series(metric, "prob_best")
    if len(series) < 2:
        return None
    return Figure("Chance of being the best, over time", Plot(series, _dates(series), SHARE_AXIS))


def _series(metric: MetricView, value: str, *band: str) -> list[Series]:
    """Return a line for each variant that has a value, if there is more than one day."""
    lines = [
        (label, style, curve)
        for label, style, [curve] in metric.lines(metric.rows("daily_results"))
        if len(curve[value]) > 1 and any(each is not None for each in curve[value])
    ]
    leader = metric.styles.get(metric.experiment["leading_variant"])
    series = []
    for label, style, curve in lines:
        has_band = band and (len(lines) <= MAX_BANDS or style in (0, leader))
        low, high = (curve[end] for end in band) if has_band else ([], [])
        series.append(Series(label, style, curve["ordinal"], curve[value], low, high))
    return series


def _dates(series: Sequence[Series]) -> Axis:
    return date_axis(end for each in series for end in (each.x[0], each.x[-1]))


def _settled(series: Sequence[Series], unit: Unit, *included: float) -> Axis:
    """The first days swing far wider than the rest, and may run off the chart."""
    values: list[float | None] = [*included]
    for each in series:
        for path, skipped in (
            (each.y, len(each.y) // 10),
            (each.low, len(each.y) // 3),
            (each.high, len(each.y) // 3),
        ):
            values += path[skipped:]
    return number_axis(values, unit)
