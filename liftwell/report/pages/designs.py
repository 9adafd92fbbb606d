"""Sections for multivariate tests and bandits."""

import json
from collections.abc import Iterator, Sequence

from liftwell.report.axes import date_axis
from liftwell.report.blocks import (
    MAX_ROWS,
    Bar,
    Bars,
    Figure,
    Grid,
    Interval,
    Intervals,
    Section,
    Shade,
    depths,
    left_off,
    sentences,
)
from liftwell.report.formats import MISSING, ROUGH, SHARE, chance, difference_unit
from liftwell.report.pages.common import change_in, interval
from liftwell.report.pages.metric import MetricView
from liftwell.report.pages.trends import SHARE_AXIS
from liftwell.report.plots import Plot, Series
from liftwell.report.published import Row, column, days, group_by
from liftwell.report.wording import Badge, phrase

MAX_MAP_ROWS = 16
MAX_BANDIT_SEGMENTS = 6
WITHHOLDING_REASONS = ("undeclared_round", "response_bias")


def combinations(metric: MetricView) -> Section:
    by_kind = group_by(metric.rows("cell_results"), "kind")
    fit = [cell for cell in by_kind["cell"] if cell["reason"] not in WITHHOLDING_REASONS]
    best = next((cell for cell in fit if cell["is_best"]), None)
    introduction = best and sentences(
        f"The best combination so far is {best['cell']}.",
        best["prob_best"] is not None
        and f"Its chance of really being the best is {chance(best['prob_best'])}.",
        not best["is_tested"] and "Nobody has seen it yet: it is predicted from its parts.",
    )
    figures = [_heat_map(metric, by_kind["cell"]), *_factor_effects(metric)]
    for row in by_kind["all_cells"] if len(metric.treatments) != 1 else ():  # with one, it is shown already
        of, unit = change_in([row])
        figures.append(
            Figure(
                "Against the holdout", Intervals([interval(row, of, "All combinations")], unit), is_wide=True
            )
        )
    return Section(f"Which combination is best for {metric.name}", figures, introduction or "")


def _factor_effects(metric: MetricView) -> Iterator[Figure]:
    seen = [row for row in metric.rows("factor_effects") if row["level"] is not None]
    by_kind = group_by(seen, "is_interaction")
    alpha = metric.experiment["alpha"]
    clear = [row for row in by_kind[True] if row["p_value"] is not None and row["p_value"] < alpha]
    for heading, rows, caption in (
        ("What each choice adds", by_kind[False], "Against the average of all combinations."),
        ("Choices that depend on each other", clear, "What a pair adds beyond its two parts."),
    ):
        if rows:
            unit = difference_unit(metric.results[0]["metric_type"])
            intervals = [_effect(row, metric.results[0]["lower_is_better"]) for row in rows[: 2 * MAX_ROWS]]
            caption = sentences(caption, left_off(rows, "factor_effects", 2 * MAX_ROWS))
            yield Figure(heading, Intervals(intervals, unit), caption, is_wide=True)


def _effect(row: Row, lower_is_better: bool) -> Interval:
    low, high, verdict = row["effect_low"], row["effect_high"], None
    if low is not None and high is not None and (low > 0 or high < 0):
        verdict = Badge("Helps", "good") if (low > 0) != lower_is_better else Badge("Hurts", "bad")
    note = phrase(row["reason"]) if low is None else ""
    return Interval(row["level"], row["effect"], low, high, row["factor"], verdict, note)


def _heat_map(metric: MetricView, cells: Sequence[Row]) -> Figure | None:
    tested = [cell for cell in cells if cell["is_tested"]]
    is_modelled = all(
        cell["predicted_mean"] is not None and cell["reason"] != "model_misfit" for cell in tested
    )
    value = "predicted_mean" if is_modelled else "mean"
    cells = [cell for cell in cells if cell[value] is not None]
    if not cells:
        return None
    levels = [json.loads(cell["levels"]) for cell in cells]
    *down, across = levels[0]
    headers = sorted({each[across] for each in levels})[:MAX_ROWS]
    lines: dict[str, dict[str, Shade]] = {}
    shades = depths(column(cells, value), metric.results[0]["lower_is_better"])
    for cell, own, depth in zip(cells, levels, shades, strict=True):
        seen = f"seen {metric.unit(cell['mean'])}" if cell["is_tested"] else "not tested"
        shade = Shade(metric.unit(cell[value]), depth, seen if is_modelled else "", bool(cell["is_best"]))
        lines.setdefault(" / ".join(own[factor] for factor in down), {})[own[across]] = shade
    best_first = sorted(lines, key=lambda name: -max(shade.depth for shade in lines[name].values()))
    grid = Grid(
        [" / ".join(down), *(f"{across}: {level}" for level in headers)],
        [
            [name, *(lines[name].get(level, MISSING) for level in headers)]
            for name in best_first[:MAX_MAP_ROWS]
        ],
    )
    caption = sentences(
        f"Each combination's {metric.noun}, "
        + ("estimated from all of them together." if is_modelled else "as seen."),
        "Darker is better, and the star marks the best.",
        left_off(best_first, "cell_results", MAX_MAP_ROWS),
    )
    return Figure("Every combination", grid, caption, is_wide=True)


def bandit(metric: MetricView) -> Section:
    allocations = metric.rows("allocations")
    history = group_by(
        metric.published.rows("weight_history", experiment=metric.experiment["experiment"]), "segment"
    )
    segments = sorted(group_by(allocations, "segment").items(), key=lambda each: each[0] is not None)
    figures = []
    for segment, rows in segments[:MAX_BANDIT_SEGMENTS]:
        whom = f": {segment}" if segment is not None else ": everyone else" if len(segments) > 1 else ""
        figures += [_weights_so_far(metric, history[segment], whom), _next_weights(metric, rows, whom)]
    gained = sum(row["regret_avoided"] or 0 for row in allocations)
    introduction = sentences(
        "This test is a bandit: it sends more visitors to what works.",
        gained > 0
        and f"Against an even split, that has improved total {metric.name} by about {ROUGH(gained)}.",
        left_off(segments, "allocations", MAX_BANDIT_SEGMENTS),
    )
    return Section("Where the traffic goes", figures, introduction)


def _weights_so_far(metric: MetricView, history: Sequence[Row], whom: str) -> Figure | None:
    if not history or not metric.experiment["last_date"]:
        return None
    end = max(metric.experiment["last_date"].toordinal(), *days(history, "starts_on"))
    series = [
        Series(
            label,
            style,
            [*days(rows, "starts_on"), end],
            [*column(rows, "weight"), rows[-1]["weight"]],
            shape="steps",
        )
        for label, style, rows in metric.lines(history)
    ]
    return Figure(
        f"Share of visitors so far{whom}",
        Plot(series, date_axis([*days(history, "starts_on"), end]), SHARE_AXIS),
    )


def _next_weights(metric: MetricView, rows: Sequence[Row], whom: str) -> Figure:
    bars = [
        Bar(
            metric.label(row["variant"]),
            row["weight"],
            "retired" if row["is_retired"] else SHARE(row["weight"]),
            metric.styles.get(row["variant"], 0),
        )
        for row in sorted(rows, key=lambda row: -row["weight"])[:MAX_ROWS]
    ]
    caption = sentences(
        rows[0]["reason"] and f"The weights are held for now: {phrase(rows[0]['reason'])}.",
        left_off(rows, "allocations"),
    )
    return Figure(f"Share of visitors from now on{whom}", Bars(bars), caption)
