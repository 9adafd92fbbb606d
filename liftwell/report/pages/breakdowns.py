"""Figures that take a result apart: by segment, by estimator, by days since exposure and by category."""

from collections.abc import Iterator, Sequence

from liftwell.report.blocks import MAX_ROWS, Figure, Grid, Interval, Intervals, Section, left_off, sentences
from liftwell.report.formats import LIFT, RATE, counted
from liftwell.report.pages.common import change_in, interval
from liftwell.report.pages.metric import MAX_LINES, MetricView
from liftwell.report.published import Published, Row, column, group_by
from liftwell.report.wording import badge, phrase, title

MAX_SEGMENTS = 12
MAX_TREATMENTS = 3
_ESTIMATORS = ["winsorized", "trimmed", "trimean", "median"]


def segments(metric: MetricView) -> Section:
    rows = metric.rows("segment_results")
    figures = [
        _segments_of(metric, f"{variant} by {dimension}", of_dimension)
        for variant, own in _by_treatment(metric, "segment_results")
        for dimension, of_dimension in group_by(own, "dimension").items()
    ]
    introduction = sentences(
        any(row["shrunken_lift"] is not None for row in rows)
        and "The ring is the safer estimate: it discounts the noise of a small segment.",
        any(column(rows, "is_exploratory")) and "Take these as hints until the test ends.",
        len(metric.treatments) > MAX_TREATMENTS
        and f"The {MAX_TREATMENTS} leading variants are shown; all are in the table segment_results.",
    )
    return Section(f"{metric.name} by segment", figures, introduction, is_folded=metric.role != "primary")


def _segments_of(metric: MetricView, heading: str, rows: Sequence[Row]) -> Figure:
    of, unit = change_in(rows)
    intervals = []
    for row in sorted(rows, key=lambda row: -(row["visitors"] or 0))[:MAX_SEGMENTS]:
        marker = row["shrunken_lift"] if of == "lift" else None
        intervals.append(interval(row, of, row["segment"], counted(row["visitors"], "visitor"), marker))
    caption = sentences(
        _whether_segments_differ(rows, metric.experiment["alpha"]),
        left_off(rows, "segment_results", MAX_SEGMENTS),
    )
    return Figure(heading, Intervals(intervals, unit), caption, is_wide=True)


def _whether_segments_differ(rows: Sequence[Row], alpha: float) -> str:
    p_values = [p_value for p_value in column(rows, "heterogeneity_p_value") if p_value is not None]
    if not p_values:
        return ""
    if p_values[0] < alpha:
        return "The effect really differs between these segments."
    return "The differences between these segments could be chance, so go by the overall result."


def robust_estimates(metric: MetricView) -> Iterator[Figure]:
    means = {row["variant"]: row for row in metric.treatments}
    for variant, rows in _by_treatment(metric, "robust_results"):
        of, unit = change_in([means[variant], *rows])
        place = {estimator: position for position, estimator in enumerate(_ESTIMATORS)}
        rows = sorted(rows, key=lambda row: place.get(row["estimator"], len(place)))
        intervals = [interval(means[variant], of, "Mean", "the one that counts")]
        intervals += [interval(row, of, title(row["estimator"])) for row in rows if row[of] is not None]
        missing = group_by((row for row in rows if row[of] is None), "reason")
        caption = sentences(
            "If the mean moves and the others do not, a few unusual visitors may be behind the change.",
            *(
                f"Not shown ({phrase(reason)}): {'; '.join(phrase(row['estimator']) for row in own)}."
                for reason, own in missing.items()
            ),
        )
        yield Figure(f"{variant} without the outliers", Intervals(intervals, unit), caption, is_wide=True)


def novelty(metric: MetricView) -> Iterator[Figure]:
    for variant, rows in _by_treatment(metric, "novelty_results"):
        intervals = [
            Interval(
                _span(row),
                row["lift"],
                row["classic_lift_low"],
                row["classic_lift_high"],
                note=phrase(row["reason"]),
            )
            for row in sorted(rows, key=lambda row: row["first_day"])
            if row["lift"] is not None
        ]
        if len(intervals) > 1:
            caption = (
                "If the change shrinks down the rows, it may be wearing off. The health check tests that."
            )
            yield Figure(
                f"{variant}: {metric.name} by days since first seen",
                Intervals(intervals, LIFT),
                caption,
                is_wide=True,
            )


def _span(row: Row) -> str:
    first, last = row["first_day"], row["last_day"]
    if last is None:
        return f"Day {first} and later"
    return f"Days {first} to {last}" if last > first else f"Day {first}" if first else "The same day"


def _by_treatment(metric: MetricView, table: str) -> list[tuple[str, list[Row]]]:
    """The rows of the few likeliest winners, starting with the one that the decision is about."""
    rows = group_by(metric.rows(table), "variant")
    variants = [variant for variant, style in metric.styles.items() if style and rows[variant]]
    chances = {row["variant"]: row["prob_best"] or 0 for row in metric.rows("posteriors")}
    variants.sort(
        key=lambda variant: (variant != metric.experiment["leading_variant"], -chances.get(variant, 0))
    )
    return [(variant, rows[variant]) for variant in variants[:MAX_TREATMENTS]]


def categories(published: Published, experiment: str) -> list[Figure]:
    figures = []
    for metric, rows in group_by(published.rows("category_results", experiment=experiment), "metric").items():
        variants = list(group_by(sorted(rows, key=lambda row: not row["is_control"]), "variant").items())[
            :MAX_LINES
        ]
        shares = {(row["category"], row["variant"]): row["share"] for row in rows}
        names = list(dict.fromkeys(column(sorted(rows, key=lambda row: -(row["share"] or 0)), "category")))
        grid = Grid(
            ["Category", *(variant for variant, _ in variants)],
            [
                *(
                    [str(name), *(RATE(shares.get((name, variant))) for variant, _ in variants)]
                    for name in names[:MAX_ROWS]
                ),
                ["Against the control", *(badge(own[0]["verdict"]) or "" for _, own in variants)],
            ],
        )
        caption = sentences("The share of each variant's visitors.", left_off(names, "category_results"))
        figures.append(Figure(metric, grid, caption))
    return figures
