"""What a reader of a pilot's verdict should know about it. A check that fails is a flag."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stats_py.pilots.comparison import Comparison, Outcome
from stats_py.pilots.panel import CannotJudge, Design
from stats_py.pilots.results import Result
from stats_py.pilots.roster import Gap, Store
from stats_py.pilots.trial import Trial
from stats_py.pilots.validation import Validation

TRADE_OFFS = {
    "check_costs_traffic": ("average_check", "traffic"),
    "turnover_costs_margin": ("turnover", "margin"),
    "category_costs_rest_of_store": ("category_turnover", "rest_of_store_turnover"),
}
NAMES_SHOWN = 10
MIN_STORES_TO_SHARE = 5


@dataclass(frozen=True)
class Check:
    check_name: str
    passed: bool
    detail: str | None


def check(name: str, fault: str | None) -> Check:
    return Check(name, not fault, fault or None)


def trade_offs(results: Sequence[Result], alpha: float) -> Iterator[Check]:
    """Flag one metric rising while another falls by more than chance."""
    tested = {row.metric: row for row in results if row.is_default and row.reason is None}
    for name, (first, second) in TRADE_OFFS.items():
        if first in tested and second in tested:
            rose, fell = tested[first], tested[second]
            costs = rose.lift > 0 > fell.lift and fell.p_value <= alpha
            detail = f"{first} rose {rose.lift:.1%} while {second} fell {-fell.lift:.1%}."
            yield check(name, detail if costs else None)


def design_checks(design: Design) -> Iterator[Check]:
    unrecorded = "No selection is recorded, so placebos can only follow region and format."
    yield check("non_random_pilot", unrecorded if design.selection is None else None)
    days = (design.end - design.start).days
    yield check("partial_week", f"{days} days weigh some weekdays more than others." if days % 7 else None)
    shared = _some(sorted(design.stores_in_other_pilots.intersection(design.stores)))
    yield check(
        "shared_stores", shared and f"Also in another pilot, during this one or its history: {shared}."
    )


def picking_checks(trial: Trial, comparison: Comparison) -> Iterator[Check]:
    """Say where the test departs from the recorded selection."""
    try:
        names = ", ".join(trial.placebo_strata(comparison, comparison.pilot).crowded)
    except CannotJudge as obstacle:
        yield check(obstacle.reason, str(obstacle))
        return
    yield check("picked_by_attribute", names and f"The stores are alike in {names}, so the placebos are too.")
    widening = comparison.picking.widening if comparison.picking else 1
    detail = (
        "The stores' results just before the start were unlike those of other groups. The lift allows for how "
        f"such stores go on, and its interval is {widening:.1f} times as wide."
    )
    yield check("picked_by_results", detail if comparison.picking else None)


def store_checks(stores: Sequence[Store], gaps: Sequence[Gap]) -> Iterator[Check]:
    dropped = _some(f"{row.store_id} ({row.reason})" for row in stores if row.is_pilot_store and row.reason)
    yield check("pilot_stores_left_out", dropped and f"Left out: {dropped}.")
    missed = _some(
        f"{gap.store_id} from {gap.first_date} to {gap.last_date} ({gap.kind})"
        for gap in gaps
        if gap.is_pilot_store and gap.is_during_pilot
    )
    yield check("pilot_store_gaps", missed and f"Not compared, for lack of sales: {missed}.")


def validation_checks(validation: Validation | None, default: str) -> Iterator[Check]:
    yield check("not_validated", None if validation else "The methods could not be tried on earlier history.")
    if validation:
        # A noisy method can pass only because it misses what the most precise one sees.
        precise = min(validation.checks, key=lambda record: record.error_sd or math.inf)
        faults = [
            f"By {record.method}, the pilot stores stood out in {record.group_rejections} of "
            f"{record.group_windows} past windows."
            for record in validation.checks
            if record.method in (default, precise.method) and not record.is_stable
        ]
        yield check("unstable_group", " ".join(faults))


def one_store_check(
    result: Result, outcome: Outcome, store_ids: Sequence[str], alpha: float
) -> Iterator[Check]:
    """Flag a finding that is mostly one store's, as a mistyped amount would make it."""
    if result.p_value <= alpha and result.lift and (outcome.periods[0] > 0).sum() >= MIN_STORES_TO_SHARE:
        kept = outcome.without_each_store() - 1
        store = int(np.nanargmin(kept * np.sign(result.lift)))
        detail = f"Without {store_ids[store]} the lift is {kept[store]:+.1%}, not {result.lift:+.1%}."
        yield check("one_store_dominates", detail if kept[store] / result.lift < 0.5 else None)


def _some(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - NAMES_SHOWN} more" if len(every) > NAMES_SHOWN else ""
    return ", ".join(every[:NAMES_SHOWN]) + more
