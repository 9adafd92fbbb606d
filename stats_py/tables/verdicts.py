"""From tests to the columns that people act on: p-values, intervals, verdicts and their reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from stats_py.arrays import Flags, Floats
from stats_py.comparison import Comparison, Interval, MixedComparison, normal_critical, two_sided_p
from stats_py.decisions import Rules
from stats_py.groups import count_groups, group_total
from stats_py.missing import Texts, all_reasons, divide, first_reason, is_given, only
from stats_py.tables.columns import Columns, distinct, equals, flags, floats, group_ids, look_up, texts

DEFAULT_PLANNED_VISITORS = 20_000


@dataclass(frozen=True)
class Evidence:
    """What is known about each row before any rule is applied."""

    tests: Sequence[tuple[Flags, Comparison]]
    classic_test: Comparison
    difference: Floats
    lift: Floats
    control_mean: Floats
    faults: dict[str, Flags]
    """Why there is no test."""
    shortfalls: dict[str, Flags]
    """Why the test is not yet to be trusted."""
    notes: dict[str, Flags]
    neutral_margin: Floats | float = np.nan


def read_rules(
    keys: pa.Table, settings: pa.Table, by: Sequence[str], visitors: Floats, is_final: Flags, splits: Floats
) -> Rules:
    """Return each row's rules. Every value of `by` is corrected apart, after dividing alpha by `splits`."""
    family = group_ids(keys, ["experiment", *by])
    is_primary = equals(settings, "role", "primary")
    primary_tests = group_total(is_primary & ~flags(keys, "is_control"), family)
    # Metrics that the experiment does not list are a family apart, so that they cost the listed ones nothing.
    discovery_family = np.select(
        [equals(settings, "role", "secondary"), equals(settings, "role", "other")],
        [2 * family, 2 * family + 1],
        default=2 * count_groups(family) + np.arange(len(family)),
    )
    is_bandit = flags(settings, "is_bandit")
    return Rules(
        alpha=floats(settings, "alpha"),
        comparisons=splits * np.where(is_primary, np.maximum(primary_tests, 1), 1),
        family=discovery_family,
        is_sequential=flags(settings, "sequential") | is_bandit,
        has_final_test=(flags(settings, "has_end") | ~flags(settings, "sequential")) & ~is_bandit,
        is_final=is_final,
        progress=visitors / np.nan_to_num(floats(settings, "planned_visitors"), nan=DEFAULT_PLANNED_VISITORS),
    )


def withholding_reasons(keys: pa.Table, health: pa.Table | None, *scopes: str) -> Texts:
    """Return, for each row, the gravest failed check of its experiment that withholds one of the scopes."""
    if health is None:
        return np.full(keys.num_rows, None)
    failed = health.filter(equals(health, "withholds", *scopes)).sort_by("position")
    return texts(look_up(keys, distinct(failed, ["experiment"]), ["experiment"]), "reason")


def judge(keys: pa.Table, settings: pa.Table, evidence: Evidence, rules: Rules, withheld: Texts) -> Columns:
    """Return the comparison's columns. `p_value` and the intervals are given only where they decide."""
    is_treatment = ~flags(keys, "is_control")
    is_withheld = is_treatment & is_given(withheld)
    obstacles = evidence.faults | evidence.shortfalls
    is_tested = ~np.any([*obstacles.values(), is_withheld], axis=0)
    test = MixedComparison([(rows & is_tested, test) for rows, test in evidence.tests])
    p_value, critical = rules.decide(test.z)

    in_points = flags(settings, "in_points")
    has_lift = ~np.isnan(evidence.lift) & ~in_points
    difference = test.difference_interval(critical)
    lift = test.lift_interval(only(has_lift, critical))
    classic_critical = normal_critical(rules.alpha)
    classic_difference = evidence.classic_test.difference_interval(classic_critical)
    classic_lift = evidence.classic_test.lift_interval(only(has_lift, classic_critical))
    is_decided = ~np.isnan(p_value)
    has_classic_lift = has_lift & np.isfinite(classic_lift.low + classic_lift.high)
    has_lift_interval = has_lift & is_decided & np.isfinite(lift.low + lift.high)

    lower_is_better = flags(settings, "lower_is_better")
    is_significant = p_value < rules.alpha
    is_gain = (test.z > 0) != lower_is_better
    is_safe = _worst_case(evidence, difference, lift, lower_is_better) > -floats(settings, "harm_margin")
    is_safe &= is_decided & equals(settings, "role", "guardrail")
    verdict = first_reason(
        {
            "withheld": is_withheld,
            "better": is_significant & is_gain,
            "safe": is_safe,
            "worse": is_significant,
            "neutral": has_lift_interval & (np.maximum(-lift.low, lift.high) <= evidence.neutral_margin),
            "inconclusive": is_treatment & rules.is_final,
            "running": is_treatment,
        }
    )

    is_compared = ~np.isnan(evidence.difference)
    is_near_zero = np.where(
        is_decided, ~has_lift_interval, ~has_classic_lift & ~np.isnan(evidence.classic_test.z)
    )
    reasons = evidence.faults | {
        "zero_control_mean": is_compared & np.isnan(evidence.lift) & ~in_points,
        **{name: held & is_compared for name, held in evidence.shortfalls.items()},
        "awaiting_final_test": ~np.isnan(test.z) & ~is_decided,
        "control_mean_near_zero": has_lift & is_near_zero,
        "in_points": is_compared & in_points,
    }
    # With the planned size very far off, the always-valid interval is wider than a double can hold.
    reasons["too_early"] = reasons["too_early"] | (is_decided & np.isinf(difference.high))
    reason = np.where(is_withheld, withheld, first_reason(reasons))
    further = {name: held & (reason != name) for name, held in reasons.items() if held.any()}
    notes = further | evidence.notes | {"harm_within_margin": is_safe & is_significant & ~is_gain}
    return {
        "difference": evidence.difference,
        "difference_low": only(is_decided, difference.low),
        "difference_high": only(is_decided, difference.high),
        "lift": only(has_lift, evidence.lift),
        "lift_low": only(has_lift_interval, lift.low),
        "lift_high": only(has_lift_interval, lift.high),
        "p_value": p_value,
        "verdict": verdict,
        "reason": reason,
        "note": all_reasons(notes),
        "classic_p_value": two_sided_p(evidence.classic_test.z),
        "classic_difference_low": classic_difference.low,
        "classic_difference_high": classic_difference.high,
        "classic_lift_low": only(has_classic_lift, classic_lift.low),
        "classic_lift_high": only(has_classic_lift, classic_lift.high),
        "is_final": rules.is_final,
    }


def _worst_case(evidence: Evidence, difference: Interval, lift: Interval, lower_is_better: Flags) -> Floats:
    """The interval's most harmful end, as a share of the control mean; harm is negative."""
    of_lift = np.where(lower_is_better, -lift.high, lift.low)
    of_difference = divide(
        np.where(lower_is_better, -difference.high, difference.low), np.abs(evidence.control_mean)
    )
    return np.where(np.isfinite(of_lift), of_lift, of_difference)
