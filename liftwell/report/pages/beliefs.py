"""Figures from the posteriors and the prior."""

from liftwell.report.axes import Axis, number_axis
from liftwell.report.blocks import Bar, Bars, Figure, left_off, sentences
from liftwell.report.formats import NUMBER, RATE, chance, count
from liftwell.report.pages.metric import MetricView
from liftwell.report.plots import Plot, Series
from liftwell.report.published import column

MAX_BARS = 10


def chance_of_best(metric: MetricView) -> Figure | None:
    rows = [row for row in metric.rows("posteriors") if row["prob_best"] is not None]
    if len(rows) < 2:
        return None
    rows.sort(key=lambda row: -row["prob_best"])
    bars = [
        Bar(
            metric.label(row["variant"]),
            row["prob_best"],
            chance(row["prob_best"]),
            metric.styles.get(row["variant"], 0),
        )
        for row in rows[:MAX_BARS]
    ]
    caption = sentences(
        "A guide if you must choose today. It swings while data is thin, so only the verdict is proof.",
        left_off(rows, "posteriors", MAX_BARS),
    )
    return Figure("Chance of being the best", Bars(bars), caption)


def densities(metric: MetricView) -> Figure | None:
    curves = [
        Series(label, style, row["x"], row["y"], shape="area")
        for label, style, [row] in metric.lines(metric.rows("posterior_densities"))
    ]
    peak = max((height or 0 for curve in curves for height in curve.y), default=0)
    if not peak:
        return None
    across = number_axis(
        [end for curve in curves for end in (curve.x[0], curve.x[-1])], metric.unit, margin=0
    )
    caption = "The higher the curve, the more likely that value. The less the curves overlap, the clearer the winner."
    return Figure(
        f"Where the true {metric.noun} lies", Plot(curves, across, Axis(0, peak * 1.05, {})), caption
    )


def prior(metric: MetricView) -> Figure | None:
    bins = metric.rows("prior_histograms")
    if not bins:
        return None
    edges = [*column(bins, "rate_low"), bins[-1]["rate_high"]]
    middles = [(row["rate_low"] + row["rate_high"]) / 2 for row in bins]
    past, fitted = column(bins, "past_arms"), column(bins, "fitted_arms")
    series = [
        Series("Past variants", 0, edges, past, shape="columns"),
        Series("Expected", 1, middles, fitted),
    ]
    up = number_axis([0, 1.05 * max(height or 0 for height in past + fitted)], NUMBER, margin=0)
    [fit] = metric.rows("priors")
    caption = (
        f"The rates of {count(fit['past_arms'])} variants in earlier tests, around {RATE(fit['rate_mean'])}. "
        "The chances start from this, and the verdict does not use it."
    )
    return Figure(
        "What past tests led us to expect", Plot(series, number_axis(edges, RATE, margin=0), up), caption
    )
