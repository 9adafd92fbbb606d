"""From a panel and a pilot to every result about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stats_py.pilots import health
from stats_py.pilots.comparison import Comparison
from stats_py.pilots.extrapolation import Total, extrapolate
from stats_py.pilots.health import Check, check
from stats_py.pilots.methods import METHODS
from stats_py.pilots.panel import CannotJudge, Design, Metric, Panel
from stats_py.pilots.results import Day, Result, by_day, measure, with_verdict
from stats_py.pilots.roster import Gap, Match, Store, list_gaps, list_matches, list_stores
from stats_py.pilots.trial import Trial
from stats_py.pilots.validation import Validation


@dataclass
class Judgement:
    """Each field holds the rows of one result table."""

    results: list[Result] = field(default_factory=list)
    daily: list[Day] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    extrapolation: list[Total] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    health: list[Check] = field(default_factory=list)


def judge(
    panel: Panel, design: Design, validation: Validation | None = None, checks: Sequence[Check] = ()
) -> Judgement:
    """Measure every metric by every method, and give the verdict by the one that validation chose.

    Without a validation the verdict is by ridge, and is flagged. Bad data gives reasons, never an exception.
    `checks` are the caller's own, to be listed with the others.
    """
    try:
        lower_is_better = panel.metric(design.primary).lower_is_better
        trial = Trial(panel, design)
    except CannotJudge as obstacle:
        return not_judged(design.primary, design.method, obstacle)
    default = (validation and validation.method) or design.method or "ridge"
    if len(trial.methods()) == 1 and validation is None:
        [default] = trial.methods()
    has_valid_method = validation is None or validation.method is not None

    found = Judgement(gaps=list_gaps(trial), stores=list_stores(trial, None))
    for metric in panel.metrics:
        try:
            comparison = trial.compare_pilot(metric)
            rows = list(measure(trial, metric, comparison))
        except CannotJudge as obstacle:
            found.results += [Result(metric.name, method, reason=obstacle.reason) for method in METHODS]
            if metric.name == design.primary:
                found.health.append(check(obstacle.reason, str(obstacle)))
            continue
        found.results += rows if has_valid_method else map(_without_test, rows)
        _add_details(found, trial, metric, comparison, default)

    found.results = [
        replace(row, is_default=row.method == default, is_primary=row.metric == design.primary)
        for row in found.results
    ]
    found.health += [
        *health.trade_offs(found.results, design.alpha),
        *health.validation_checks(validation, default),
        *health.design_checks(design),
        *health.store_checks(found.stores, found.gaps),
        *checks,
    ]
    flags = ", ".join(row.check_name for row in found.health if not row.passed) or None
    found.results = [
        with_verdict(replace(row, flags=flags), design.alpha, lower_is_better)
        if row.is_primary and row.is_default
        else row
        for row in found.results
    ]
    return found


def not_judged(primary: str, method: str | None, obstacle: CannotJudge) -> Judgement:
    """Return the one row of a pilot about which nothing can be said."""
    row = Result(primary, method or "ridge", True, True, verdict="withheld", reason=obstacle.reason)
    return Judgement(results=[row], health=[check(obstacle.reason, str(obstacle))])


def _without_test(row: Result) -> Result:
    nothing = float("nan")
    if row.reason not in (None, "not_started", "not_ended"):
        return row
    return replace(row, lift_low=nothing, lift_high=nothing, p_value=nothing, reason="no_valid_method")


def _add_details(
    found: Judgement, trial: Trial, metric: Metric, comparison: Comparison, default: str
) -> None:
    found.daily += by_day(trial, metric, comparison, default)
    result = next(row for row in found.results if (row.metric, row.method) == (metric.name, default))
    if metric.name == trial.design.primary:
        found.stores = list_stores(trial, comparison)
        found.matches += list_matches(trial, comparison)
        found.health += health.picking_checks(trial, comparison)
        if result.reason is None:
            outcome, store_ids = (
                comparison.outcome(default, comparison.pilot_group),
                trial.panel.store_ids[comparison.pilot],
            )
            found.health += health.one_store_check(result, outcome, store_ids.tolist(), trial.design.alpha)
    if result.reason is None and len(metric.series) == 1:
        found.extrapolation += extrapolate(trial, metric, comparison, result)
