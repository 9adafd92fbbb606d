"""A store pilot's page."""

from collections.abc import Sequence

from liftwell.report.axes import date_axis, number_axis
from liftwell.report.blocks import Bar, Bars, Figure, Grid, Intervals, Page, Section, Shade, depths, sentences
from liftwell.report.formats import CHANGE, LIFT, NUMBER, SHARE, count, counted, day
from liftwell.report.pages.common import checks_section, interval, page_path, warnings
from liftwell.report.plots import Plot, Series
from liftwell.report.published import Published, Row, column, days, group_by
from liftwell.report.wording import Badge, badge, phrase, title
from stats_py.pilots.planning import ERROR_RATES, detectable_lift

_OPENINGS = {
    "better": "The change worked",
    "worse": "The change did harm",
    "inconclusive": "The pilot shows no clear effect",
    "running": "Wait for the pilot to end",
    "withheld": "There is no verdict",
}
_ESTIMATORS = {
    "undiscounted": "If every store responds like the pilot",
    "overlap_discounted": "Only where the pilot resembles the chain",
    "stratified": "Each size of store by its own result",
}
_SIZES = {1: "Smallest fifth", 2: "Second fifth", 3: "Middle fifth", 4: "Fourth fifth", 5: "Largest fifth"}


def pilot_page(published: Published, name: str) -> Page:
    results = published.rows("pilot_results", pilot=name)
    main = next((row for row in results if row["verdict"]), results[0])
    by_default = sorted((row for row in results if row["is_default"]), key=lambda row: not row["is_primary"])
    daily = published.rows("pilot_daily_results", pilot=name, is_default=True)
    checks = published.rows("pilot_health", pilot=name)
    validation = published.rows("pilot_validation", pilot=name)
    dates = [f"{day(min(column(daily, 'date')))} to {day(max(column(daily, 'date')))}"] if daily else []
    stores = (
        [counted(main["stores"], "pilot store"), counted(main["donors"], "other")] if main["stores"] else []
    )
    by_metric = group_by(daily, "metric")
    return Page(
        path=page_path("pilots", name),
        name=name,
        badge=badge(main["verdict"]),
        sentence=_sentence(main),
        facts=" · ".join(dates + stores),
        warnings=warnings(checks),
        sections=[
            Section(
                "What changed",
                [_changes(by_default)],
                "The pilot stores against what they would have sold without the change, judged from the other stores.",
            ),
            Section(
                "With and without the change",
                [_against_counterfactual(row["metric"], by_metric[row["metric"]]) for row in by_default],
            ),
            Section(
                "What it is worth across the chain",
                [
                    _extrapolation(published.rows("pilot_extrapolation", pilot=name, metric=main["metric"])),
                    _overlap(published.rows("pilot_stores", pilot=name)),
                ],
            ),
            Section(
                "How sure the method is",
                [_effect_errors(validation), _validation(validation), _methods(results)],
                "Before the pilot, each method was tried on made-up pilots in the past, where the truth is known.",
            ),
            checks_section(checks),
        ],
    )


def _sentence(row: Row) -> str:
    opening = _OPENINGS.get(row["verdict"], _OPENINGS["withheld"])
    if row["lift_low"] is not None and row["lift_high"] is not None and row["verdict"] != "withheld":
        likely = LIFT.span(row["lift_low"], row["lift_high"])
        return f"{opening}: {phrase(row['metric'])} changes by {LIFT(row['lift'])} ({likely})."
    if row["verdict"] == "running" and row["lift"] is not None:
        return f"{opening}: so far {phrase(row['metric'])} is at {LIFT(row['lift'])}, which may be chance."
    cause = phrase(row["reason"] or row["flags"])
    return f"{opening}: {cause}." if cause else f"{opening}."


def _changes(rows: Sequence[Row]) -> Figure | None:
    intervals = [
        interval(
            row,
            "lift",
            title(row["metric"]),
            f"{NUMBER(row['actual'])} against {NUMBER(row['counterfactual'])}",
        )
        for row in rows
        if row["lift"] is not None
    ]
    caption = "Each box is the likely range of the change. Only the first metric has a verdict."
    return Figure("Every metric", Intervals(intervals, LIFT), caption, is_wide=True) if intervals else None


def _against_counterfactual(metric: str, rows: Sequence[Row]) -> Figure | None:
    if not rows:
        return None
    actual, expected = column(rows, "actual"), column(rows, "counterfactual")
    series = [Series("Without the change", 0, days(rows), expected), Series("Actual", 1, days(rows), actual)]
    return Figure(title(metric), Plot(series, date_axis(days(rows)), number_axis(actual + expected, NUMBER)))


def _extrapolation(rows: Sequence[Row]) -> Figure | None:
    by_estimator = {row["estimator"]: row for row in rows}
    intervals = [
        interval(row, "total", label, f"covers {SHARE(row['chain_share'])} of the chain")
        for estimator, label in _ESTIMATORS.items()
        if (row := by_estimator.get(estimator))
    ]
    if not intervals:
        return None
    discounted = by_estimator.get("overlap_discounted")
    caption = sentences(
        "Over a period as long as the pilot.",
        discounted
        and discounted["random_overlap"] is not None
        and f"The pilot's overlap with the chain is {SHARE(discounted['chain_share'])}; as many stores drawn at "
        f"random reach {SHARE(discounted['random_overlap'])}.",
    )
    return Figure(f"Added {phrase(rows[0]['metric'])}", Intervals(intervals, CHANGE), caption, is_wide=True)


def _overlap(stores: Sequence[Row]) -> Figure | None:
    sizes = [row["size"] for row in stores if row["is_pilot_store"] and row["is_used"] and row["size"]]
    if not sizes:
        return None
    bars = [
        Bar(label, sizes.count(size) / len(sizes), count(sizes.count(size))) for size, label in _SIZES.items()
    ]
    caption = (
        "Even bars mean that the pilot stands for the whole chain. It says little of a size that it lacks."
    )
    return Figure("Overlap: pilot stores by size", Bars(bars), caption, is_wide=True)


def _effect_errors(validation: Sequence[Row]) -> Figure | None:
    frozen = next((row for row in validation if row["is_frozen"] and row["detectable_lift"]), None)
    if frozen is None:
        return None
    error = frozen["error_sd"]
    if "alpha" in frozen:  # results stored by 0.1.0 lack it, and their lift is the z test's
        error = frozen["detectable_lift"] / float(detectable_lift(1, frozen["alpha"], 0.2))
    rates = [(alpha, beta) for alpha in ERROR_RATES for beta in ERROR_RATES]
    lifts = [float(detectable_lift(error, alpha, beta)) for alpha, beta in rates]
    shades = {
        rate: Shade(LIFT(lift), depth) for rate, lift, depth in zip(rates, lifts, depths(lifts), strict=True)
    }
    grid = Grid(
        ["False alarms", *(f"Missed {beta:.0%}" for beta in ERROR_RATES)],
        [[f"{alpha:.0%}", *(shades[alpha, beta] for beta in ERROR_RATES)] for alpha in ERROR_RATES],
    )
    caption = (
        "The effect-error table, for a pilot of this size and length: the fewer false alarms and missed effects "
        "you accept, the larger an effect must be. Measured at the pilot's own rates, and scaled to the others."
    )
    return Figure("The smallest effect it can find", grid, caption, is_wide=True)


def _validation(validation: Sequence[Row]) -> Figure | None:
    if not validation:
        return None
    rows: list[list[str | Badge]] = [
        [
            title(row["method"]),
            Badge("Chosen", "good")
            if row["is_frozen"]
            else Badge("Sound")
            if row["is_valid"]
            else Badge("Unsound", "warn"),
            SHARE(row["type_1_error"]),
            SHARE(row["type_2_error"]),
            LIFT(row["detectable_lift"]),
        ]
        for row in sorted(validation, key=lambda row: (not row["is_frozen"], not row["is_valid"]))
    ]
    grid = Grid(["Method", "Result", "False alarms", "Missed", "Can find"], rows, text_columns=2)
    caption = (
        f"From {count(validation[0]['runs'])} made-up pilots. Missed is how often a planted "
        f"{LIFT(validation[0]['injected_lift'])} went unseen."
    )
    return Figure("Validation", grid, caption, is_wide=True)


def _methods(results: Sequence[Row]) -> Figure | None:
    rows = sorted((row for row in results if row["is_primary"]), key=lambda row: not row["is_default"])
    if len(rows) < 2 or all(row["lift"] is None for row in rows):
        return None
    intervals = [
        interval(row, "lift", title(row["method"]), "the one that counts" * row["is_default"]) for row in rows
    ]
    caption = "A result that holds whichever method is used is the safer for it."
    return Figure(
        f"{title(rows[0]['metric'])} by every method", Intervals(intervals, LIFT), caption, is_wide=True
    )
