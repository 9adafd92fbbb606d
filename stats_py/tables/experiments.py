"""`experiments`: what to do about each one, in a sentence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from stats_py import sequential
from stats_py.tables.arms import METRIC_KEYS
from stats_py.tables.columns import (
    columns_of,
    distinct,
    equals,
    flags,
    look_up,
    rows_by_key,
    sort_rows,
    to_table,
)
from stats_py.tables.verdicts import DEFAULT_PLANNED_VISITORS

Row = Mapping[str, Any]

FACTS = ["experiment", "description", "start_date", "end_date", "last_date", "visitors"]
SETTINGS = ["harm_margin", "alpha", "sequential", "planned_visitors", "final_date"]
SETTINGS += ["window_start_days", "window_days", "delay_days", "missing_days"]
LEADING_COLUMNS = ["metric", "lift", "lift_low", "lift_high", "first_crossing_date"]
LONGEST_FORECAST_DAYS = 365
TOO_LITTLE = ("no_units", "no_control", "too_few_units", "too_early", "too_few_clusters")


class Advice(NamedTuple):
    decision: str
    summary: str
    leading: Row | None = None
    """The comparison that the sentence rests on."""
    days_remaining: int | None = None


@dataclass(frozen=True)
class Variant:
    """One treatment's results on the metrics that decide."""

    name: str
    primary: list[Row]
    guardrails: list[Row]

    @property
    def wins(self) -> list[Row]:
        return [row for row in self.primary if row["verdict"] == "better"]

    @property
    def harms(self) -> list[Row]:
        return [row for row in self.primary + self.guardrails if row["verdict"] == "worse"]

    @property
    def doubts(self) -> list[Row]:
        """Metrics that could veto a win and cannot speak yet, or whose margin of harm is not ruled out."""
        return [
            row
            for row in self.guardrails + self.primary
            if row["verdict"] not in ("safe", "better")
            and (row["verdict"] == "withheld" or self.is_behind(row) or _margin(row) is not None)
        ]

    def is_behind(self, row: Row) -> bool:
        """Whether so much of a metric's data is still to come that its silence says little."""
        win = self.wins[0]
        is_thin = row["reason"] in TOO_LITTLE or 2 * row["visitors"] < win["visitors"]
        is_late = row["missing_days"] and win["is_final"]
        return bool((row.get("waiting_visitors") and is_thin) or is_late)

    @property
    def strength(self) -> tuple[int, float, float]:
        lift, difference = (sum(_gain(row, of) for row in self.primary) for of in ("lift", "difference"))
        return len(self.wins), lift, difference


def experiments(facts: pa.Table, results: pa.Table, health: pa.Table, metrics: pa.Table) -> pa.Table:
    """Return one row per declared experiment."""
    declared = sort_rows(facts.filter(flags(facts, "is_declared")), ["experiment"])
    deciding = results.filter(~flags(results, "is_control") & equals(results, "role", "primary", "guardrail"))
    deciding = to_table(columns_of(deciding) | columns_of(look_up(deciding, metrics, METRIC_KEYS), SETTINGS))
    failures = health.filter(health["passed"].fill_null(True).to_numpy() == 0).sort_by("position")

    all_rows, all_failures = deciding.to_pylist(), failures.to_pylist()
    own_rows = [[all_rows[i] for i in own] for own in rows_by_key(declared, deciding, ["experiment"])]
    failed = [[all_failures[i] for i in own] for own in rows_by_key(declared, failures, ["experiment"])]
    advice = list(map(advise, declared.to_pylist(), own_rows, failed))
    leading = pa.Table.from_pylist([each.leading or {} for each in advice], deciding.schema)
    shipped = [
        each.leading["variant"] if each.leading and each.decision == "ship" else None for each in advice
    ]
    return to_table(
        {
            **columns_of(declared, FACTS),
            **columns_of(
                look_up(declared, distinct(metrics, ["experiment"]), ["experiment"]), ["alpha", "is_bandit"]
            ),
            "decision": pa.array([each.decision for each in advice], pa.string()),
            "summary": pa.array([each.summary for each in advice], pa.string()),
            "recommended_variant": pa.array(shipped, pa.string()),
            "days_remaining": pa.array([each.days_remaining for each in advice], pa.int64()),
            "leading_variant": leading["variant"],
            **columns_of(leading, LEADING_COLUMNS),
            "failed_checks": pa.array(
                [", ".join(check["check_name"] for check in own) or None for own in failed], pa.string()
            ),
        }
    )


def advise(facts: Row, rows: Sequence[Row], failed_checks: Sequence[Row]) -> Advice:
    """Return the advice for one experiment, from its treatments' primary and guardrail results."""
    for check in failed_checks:
        if check["withholds"] == "all":
            return Advice("broken", f"Broken ({check['check_name'].replace('_', ' ')}): {check['detail']}")
    # More days cannot cure this, and a guardrail that cannot be measured guards nothing.
    for row in rows:
        if row["reason"] == "non_finite_input":
            return Advice(
                "broken", f"Broken: {row['metric']} has an infinite or undefined value. Check its SQL."
            )
    variants = sorted(_variants(rows), key=lambda variant: variant.strength, reverse=True)
    if not variants or not variants[0].primary:
        return Advice(
            "undecidable", "No decision: no treatment has a primary metric that can be better or worse."
        )

    harmless = [variant for variant in variants if not variant.harms]
    winners = [variant for variant in harmless if variant.wins]
    for variant in winners:
        if not variant.doubts:
            return Advice("ship", f"Ship {variant.name}: {_effect(variant.wins[0])}.", variant.wins[0])
    if not harmless:
        harm = variants[0].harms[0]
        subject = "with" if len(variants) == 1 else "every variant does harm; with"
        return Advice(
            "stop", f"Stop and keep the control: {subject} {harm['variant']}, {_effect(harm)}.", harm
        )
    if winners:
        win, doubt = winners[0].wins[0], winners[0].doubts[0]
        margin = "" if _margin(doubt) is None else f" of {doubt['harm_margin'] * 100:g}%"
        state = (
            f"with {win['variant']}, {_effect(win)}, but harm{margin} to {doubt['metric']} is not ruled out"
        )
        if doubt["verdict"] == "withheld":
            state += f" ({_cause(doubt)})"
        elif winners[0].is_behind(doubt):
            state += " (its data is behind)"
        if all(row["is_final"] for row in winners[0].doubts):
            return Advice("stop", f"Stop without shipping: {state}.", win)
        return _keep_running(facts, doubt, state, None)._replace(leading=win)
    return _without_winner(facts, harmless, len(variants) * len(variants[0].primary))


def _without_winner(facts: Row, harmless: Sequence[Variant], comparisons: int) -> Advice:
    primary = [row for variant in harmless for row in variant.primary]
    leading = next((row for row in primary if row["p_value"] is not None), primary[0])
    withheld = [row for row in primary if row["verdict"] == "withheld"]
    caveat = "".join(
        f"; with {row['variant']}, {row['metric']} has no verdict ({_cause(row)})" for row in withheld[:1]
    )
    if all(row["verdict"] == "neutral" for row in primary):
        return Advice(
            "stop",
            f"Stop and decide on the secondary metrics: {leading['metric']} is about the same.",
            leading,
        )
    if open_rows := [row for row in primary if not row["is_final"]]:
        state = "no variant is clearly better yet" if facts["visitors"] else "nobody has been exposed yet"
        return _keep_running(facts, open_rows[0], state + caveat, comparisons)
    if all(row["p_value"] is None for row in primary):
        cause = _cause(leading)
        return Advice(
            "stop", f"Stop: the test ended and {leading['metric']} could not be tested ({cause}).", leading
        )
    state = f"with {leading['variant']}, {_effect(leading)}{caveat}"
    # A prediction's own error can leave a real effect unproven at any size.
    hint = " Turn to the secondary metrics." if leading["is_predicted"] else ""
    return Advice("stop", f"Stop: the test ended with no variant to ship; {state}.{hint}", leading)


def _keep_running(facts: Row, row: Row, state: str, comparisons: int | None) -> Advice:
    last_date, visitors = facts["last_date"], facts["visitors"] or 0
    elapsed = (last_date - facts["first_exposure_date"]).days + 1 if last_date and visitors else 0
    days, until = None, "and set an end date, as no end is in sight"
    if final_date := _final_date(facts, row):
        days = max((final_date - last_date).days, 1) if last_date else None
        until = f"until the data for {final_date} is complete"
    elif elapsed <= 0:
        until = "until there is data"
    elif visitors < (row["planned_visitors"] or 0):
        days = math.ceil((row["planned_visitors"] / visitors - 1) * elapsed)
        until = f"to reach the planned {row['planned_visitors']:,.0f} visitors"
        if days > LONGEST_FORECAST_DAYS:
            days, until = None, f"and set an end date, as it takes over a year at this pace {until}"
    elif comparisons and (days := _days_to_cross(row, visitors, elapsed, comparisons)):
        until = "if the lift seen so far holds"
    duration = "" if days is None else f" for about {days:,} more day{'s' * (days != 1)},"
    return Advice("keep_running", f"Keep running{duration} {until}: {state}.", row, days)


def _final_date(facts: Row, row: Row) -> date | None:
    """The last day that the final test needs, counting the windows of visitors who are yet to come."""
    if not row["final_date"] or (facts["last_date"] and facts["last_date"] >= facts["end_date"]):
        return row["final_date"]
    window = (row["window_start_days"] + row["window_days"]) if row["window_days"] else 0
    return max(row["final_date"], facts["end_date"] + timedelta(math.ceil(window + row["delay_days"]) - 1))


def _days_to_cross(row: Row, visitors: int, elapsed: int, comparisons: int) -> int | None:
    """The days until the always-valid interval would exclude 0, at today's effect and pace of enrolment."""
    if not (row["standard_error"] and row["difference"]):
        return None
    growth = 1 + np.arange(1, LONGEST_FORECAST_DAYS + 1) / elapsed
    level = np.array([row["alpha"] / comparisons])
    information = (
        sequential.tuning(level) * growth * visitors / (row["planned_visitors"] or DEFAULT_PLANNED_VISITORS)
    )
    z = abs(row["difference"]) / row["standard_error"] * np.sqrt(growth)
    crosses = z > sequential.critical_value(level, information)
    return int(np.argmax(crosses)) + 1 if crosses.any() else None


def _variants(rows: Sequence[Row]) -> list[Variant]:
    variants = {row["variant"]: Variant(row["variant"], [], []) for row in rows}
    for row in rows:
        variant = variants[row["variant"]]
        (variant.primary if row["role"] == "primary" else variant.guardrails).append(row)
    return list(variants.values())


def _margin(row: Row) -> float | None:
    return row["harm_margin"] if row["role"] == "guardrail" else None


def _cause(row: Row) -> str:
    return "too little data" if row["reason"] == "too_early" else str(row["reason"]).replace("_", " ")


def _gain(row: Row, of: str) -> float:
    return (row[of] or 0) * (-1 if row["lower_is_better"] else 1)


def _effect(row: Row) -> str:
    if row["difference_low"] is None:
        return f"{row['metric']} has no interval"
    of, style = ("difference", "+,.4g") if row["lift_low"] is None else ("lift", "+.1%")
    size, low, high = (row[name] for name in (of, f"{of}_low", f"{of}_high"))
    if of == "difference" and row["is_proportion"]:
        return f"{row['metric']} changes by {100 * size:+.3g} points ({100 * low:+.3g} to {100 * high:+.3g})"
    return f"{row['metric']} changes by {size:{style}} ({low:{style}} to {high:{style}})"
