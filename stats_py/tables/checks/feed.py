"""Checks on what the feeds delivered, most from one row of `experiment_facts`."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import Any

import pyarrow as pa

from stats_py.tables.checks import Finding, unchecked
from stats_py.tables.checks.allocation import Allocation
from stats_py.tables.columns import ints, rows_by_key, sort_rows

Facts = Mapping[str, Any]

MAX_CONTAMINATION = 0.01
MAX_LAG_DAYS = 1
LONG_WEEKEND_DAYS = 3
BUSY_DAY = 20


def check_contamination(facts: Facts) -> Finding:
    """Coming back can depend on the treatment, so leaving out many who did biases the comparison."""
    mixed, are_kept = facts["multi_variant_visitors"] or 0, facts["keeps_multi_variant"]
    if not mixed:
        return Finding(True, "No visitor was left out for seeing several variants.")
    share = mixed / max(mixed, (facts["visitors"] or 0) + (0 if are_kept else mixed))
    fate = "count in their first" if are_kept else "are left out"
    detail = f"Visitors who saw several variants {fate}: {mixed:,} ({share:.1%})."
    if share <= MAX_CONTAMINATION:
        return Finding(True, detail)
    return Finding(False, detail, "contaminated", withholds=None if are_kept else "all")


def check_undeclared_variant(facts: Facts) -> Finding:
    undeclared, missing = facts["undeclared_variant_visitors"] or 0, facts["missing_variant_visitors"] or 0
    if not undeclared + missing:
        return Finding(True, "Every visitor has a declared variant.")
    detail = (
        f"Visitors left out: {undeclared:,} in a variant that is not declared, {missing:,} with no variant."
    )
    return Finding(False, detail, "undeclared_variant")


def check_stale_feed(facts: Facts, allocation: Allocation) -> Finding:
    if (lag := facts["feed_lag_days"]) is None:
        return unchecked("no_events", "There are no events to compare with the exposures.")
    if lag > MAX_LAG_DAYS:
        return Finding(False, f"Events end {lag:,.0f} days before exposures do.", "stale_feed")
    if stopped_on := _abrupt_stop(facts, allocation):
        detail = (
            f"Nobody has entered since {stopped_on}, though enrolment was open. Unless it was stopped then, "
            "the exposures feed is behind, and the verdict rests on part of the test."
        )
        return Finding(False, detail, "stale_feed")
    return Finding(True, "Events are as recent as exposures.")


def _abrupt_stop(facts: Facts, allocation: Allocation) -> date | None:
    """The last day of a steady enrolment that ceased early. One mailing, or a trickle's end, is none."""
    units = allocation.by_day.sum(axis=(1, 2))
    if len(units) < 2 or not facts["last_date"] or units[-2:].mean() < max(BUSY_DAY, units.max() / 4):
        return None
    last_day = allocation.days[-1].item()
    open_through = min(facts["last_date"], (facts["end_date"] or date.max) - timedelta(1))
    return last_day if (open_through - last_day).days > LONG_WEEKEND_DAYS else None


def check_stale_metric(experiments: pa.Table, metrics: pa.Table) -> Iterator[Finding]:
    stale = sort_rows(metrics.filter(ints(metrics, "missing_days") > 0), ["metric"])
    for own in rows_by_key(experiments, stale, ["experiment"]):
        if len(own):
            lags = ", ".join(
                f"{row['metric']} ({row['missing_days']:,})" for row in stale.take(own).to_pylist()
            )
            detail = (
                f"Days by which a metric's own table is behind the events: {lags}. Its windows close only "
                "as far as it reaches; if the table is complete, set `as_of`."
            )
            yield Finding(False, detail, "stale_metric")
        else:
            yield Finding(True, "No metric's own table is behind the events.")


def check_feed_gap(facts: Facts) -> Finding:
    if gap := facts["feed_gap_days"]:
        return Finding(False, f"Days on which a busy feed has no event at all: {gap:,.0f}.", "feed_gap")
    return Finding(True, "No day is missing from the events.")
