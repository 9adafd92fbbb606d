"""An experiment's page: the decision, then the evidence from the plainest to the most detailed."""

from collections.abc import Sequence
from datetime import timedelta

from liftwell.report.blocks import MAX_ROWS, Figure, Grid, Intervals, Page, Section, left_off, sentences
from liftwell.report.formats import RATE, SHARE, count, counted, day
from liftwell.report.pages import beliefs, breakdowns, designs, trends
from liftwell.report.pages.common import change_in, checks_section, interval, page_path, warnings
from liftwell.report.pages.metric import MetricView, line_styles
from liftwell.report.published import Published, Row, column, group_by
from liftwell.report.wording import badge, title

_ROLES = {
    "primary": "Decides the test",
    "guardrail": "Must not get worse",
    "secondary": "Secondary",
    "other": "",
}


_WHY_NO_RESULTS = (
    "No results are shown, because they would mislead. Ask an engineer to check how visitors are assigned and "
    "logged, and whether the experiment's file says the same."
)


def experiment_page(published: Published, experiment: Row) -> Page:
    name = experiment["experiment"]
    variants = sorted(published.rows("variants", experiment=name), key=lambda row: row["position"])
    checks = sorted(published.rows("experiment_health", experiment=name), key=lambda row: row["position"])
    metrics = _metrics(published, experiment, variants)
    is_broken = experiment["decision"] == "broken"
    audit = [_split(metrics, variants), _left_out(published, name)]
    by_day = [figure for metric in metrics for figure in breakdowns.novelty(metric)]
    return Page(
        path=page_path("experiments", name),
        name=name,
        description=experiment["description"] or "",
        badge=badge(experiment["decision"]),
        sentence=experiment["summary"],
        facts=_facts(experiment, len(variants)),
        warnings=[warning for warning in warnings(checks) if warning[1] not in experiment["summary"]],
        sections=[
            Section("What went wrong", audit, _WHY_NO_RESULTS),
            checks_section(checks),
        ]
        if is_broken
        else [*_evidence(published, experiment, metrics), checks_section(checks, *audit, *by_day)],
    )


def _metrics(published: Published, experiment: Row, variants: Sequence[Row]) -> list[MetricView]:
    name = experiment["experiment"]
    styles = line_styles(variants, published.rows("posteriors", experiment=name, metric=experiment["metric"]))
    results = group_by(published.rows("experiment_results", experiment=name), "metric")
    metrics = [MetricView(published, experiment, metric, rows, styles) for metric, rows in results.items()]
    return sorted(metrics, key=lambda metric: (list(_ROLES).index(metric.role), metric.name))


def _facts(experiment: Row, variants: int) -> str:
    start, end, last = (experiment[name] for name in ("start_date", "end_date", "last_date"))
    has_ended = end and last and last >= end - timedelta(days=1)
    dates = f"{day(start)} to {day(end - timedelta(days=1))}" if has_ended else f"From {day(start)}"
    return " · ".join([dates, counted(experiment["visitors"], "visitor"), counted(variants, "variant")])


def _evidence(published: Published, experiment: Row, metrics: Sequence[MetricView]) -> list[Section]:
    listed = [metric for metric in metrics if metric.role != "other"]
    how_to_read = (
        "Each box is the likely range of the change against the control, and the mark in it is the measured "
        "change. A box that stays clear of the line at 0 is more than chance, however often you have looked."
    )
    sections = [Section("What changed", [_changes(metric) for metric in listed], how_to_read)]
    sections += [designs.combinations(metric) for metric in listed if metric.role == "primary"]
    sections += [designs.bandit(metric) for metric in listed if metric.rows("allocations")]
    for metric in listed:
        # Chances would name a winner where the verdict is withheld.
        is_fair = "withheld" not in column(metric.treatments, "verdict")
        figures = [
            beliefs.chance_of_best(metric) if is_fair else None,
            beliefs.densities(metric) if is_fair else None,
            trends.change_over_time(metric),
            trends.level_over_time(metric),
            trends.chance_over_time(metric) if is_fair else None,
            beliefs.prior(metric),
            *breakdowns.robust_estimates(metric),
        ]
        sections.append(
            Section(f"A closer look at {metric.name}", figures, is_folded=metric.role != "primary")
        )
        sections.append(breakdowns.segments(metric))
    others = [_changes(metric) for metric in metrics if metric.role == "other"]
    caution = "The experiment does not list these. Among many metrics, one can stand out by chance."
    return [
        *sections,
        Section("Categories", breakdowns.categories(published, experiment["experiment"]), is_folded=True),
        Section("Other metrics", others, caution, is_folded=True),
    ]


def _changes(metric: MetricView) -> Figure | None:
    if not metric.treatments:
        return None
    of, unit = change_in(metric.treatments)
    control = next((row for row in metric.results if row["is_control"]), None)
    shown = sorted(metric.treatments, key=lambda row: row["variant"] not in metric.styles)[:MAX_ROWS]
    shrunken = {row["variant"]: row["shrunken_lift"] for row in metric.rows("posteriors") if of == "lift"}
    rows = []
    for row in shown:
        levels = f"{metric.unit(row['mean'])} against {metric.unit(control['mean'])}" if control else ""
        marker = shrunken.get(row["variant"]) if row["verdict"] == "better" else None
        rows.append(interval(row, of, row["variant"], levels if row["mean"] is not None else "", marker))
    descriptions = column(metric.published.rows("metrics", metric=metric.name), "description")
    winners = [row for row in rows if row.marker is not None]
    waiting = sum(row["waiting_visitors"] or 0 for row in metric.results)
    caption = sentences(
        *(text.rstrip(". \n") + "." for text in descriptions if text),
        metric.results[0]["lower_is_better"] and "Lower is better.",
        winners
        and "Winners tend to look better than they are. Going by past tests, expect "
        + ", ".join(f"{unit(row.marker)} from {row.label}" for row in winners[:3])
        + " (the ring).",
        any(_is_adjusted(row) for row in shown)
        and "The change allows for differences between the groups that the test did not cause, so the plain "
        f"{metric.noun}s do not give exactly the same figure.",
        waiting > 0 and f"It leaves out {counted(waiting, 'visitor')} whose data is still to come.",
        any(column(metric.results, "is_partial")) and "Some visitors still have time to act.",
        left_off(metric.treatments, "experiment_results"),
    )
    return Figure(metric.name, Intervals(rows, unit), caption, tag=_ROLES[metric.role], is_wide=True)


def _is_adjusted(row: Row) -> bool:
    """Whether CUPED or a change of weights moved the mean enough to be noticed."""
    mean, adjusted = row["mean"], row["adjusted_mean"]
    return mean is not None and adjusted is not None and abs(adjusted - mean) > 0.005 * abs(mean)


def _split(metrics: Sequence[MetricView], variants: Sequence[Row]) -> Figure | None:
    if not metrics:
        return None
    visitors = {
        row["variant"]: (row["visitors"] or 0) + (row["waiting_visitors"] or 0) for row in metrics[0].results
    }
    total = sum(visitors.values())
    rows = []
    for variant in variants[:MAX_ROWS]:
        first, last, seen = (
            variant["first_weight"],
            variant["last_weight"],
            visitors.get(variant["variant"], 0),
        )
        planned = RATE(first) if last in (first, None) else SHARE.span(first, last)
        rows.append(
            [
                metrics[0].label(variant["variant"]),
                count(seen),
                RATE(seen / total if total else None),
                planned,
            ]
        )
    return Figure(
        "Visitors", Grid(["Variant", "Visitors", "Share", "Planned"], rows), left_off(variants, "variants")
    )


def _left_out(published: Published, name: str) -> Figure | None:
    reasons = published.rows("exclusions", source_type="experiment", experiment=name)
    rows = [[title(row["reason"]), count(row["visitors"])] for row in reasons if row["visitors"]]
    return Figure("Left out", Grid(["Why", "Visitors"], rows)) if rows else None
