"""Checks on what the feeds delivered, from one row of `experiment_facts`."""

from collections.abc import Mapping
from typing import Any

from stats_py.tables.checks import Finding, unchecked

Facts = Mapping[str, Any]

MAX_CONTAMINATION = 0.01
MAX_LAG_DAYS = 1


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


def check_stale_feed(facts: Facts) -> Finding:
    if (lag := facts["feed_lag_days"]) is None:
        return unchecked("no_events", "There are no events to compare with the exposures.")
    if lag <= MAX_LAG_DAYS:
        return Finding(True, "Events are as recent as exposures.")
    return Finding(False, f"Events end {lag:,.0f} days before exposures do.", "stale_feed")


def check_feed_gap(facts: Facts) -> Finding:
    if gap := facts["feed_gap_days"]:
        return Finding(False, f"Days on which a busy feed has no event at all: {gap:,.0f}.", "feed_gap")
    return Finding(True, "No day is missing from the events.")
