"""The `allocations` table: the split that each bandit asks for next."""

import numpy as np
import pyarrow as pa

from stats_py.arrays import Flags
from stats_py.bandit import regret_avoided, thompson_weights
from stats_py.groups import group_argmax, group_total
from stats_py.missing import divide, first_reason, is_given, only
from stats_py.tables.arms import METRIC_KEYS
from stats_py.tables.columns import (
    columns_of,
    equals,
    find_rows,
    flags,
    floats,
    group_ids,
    look_up,
    sort_rows,
    texts,
    to_table,
)
from stats_py.tables.posteriors import posteriors_by

ARM_KEYS = ["experiment", "variant"]
# These gather values that a flag service cannot name, so their visitors follow the overall weights.
UNNAMED_SEGMENTS = ("other", "unknown")

BANDITS = pa.schema(
    dict.fromkeys([*METRIC_KEYS, "variant", "dimension"], pa.string())
    | dict.fromkeys(["floor", "planned_weight", "current_weight"], pa.float64())
    | {"retire": pa.bool_()}
)
"""One row per bandit and variant. The current weight is the one being served: null until the variant has had any."""


def allocations(
    bandits: pa.Table, results: pa.Table, segment_results: pa.Table | None, priors: pa.Table
) -> pa.Table:
    """One row per bandit and variant, and again for each segment that has a bandit of its own."""
    results = results.filter(find_rows(results, bandits, METRIC_KEYS) >= 0)
    settings = look_up(results, bandits, ARM_KEYS)
    was_retired = (floats(settings, "current_weight") == 0) & ~flags(results, "is_control")
    is_retired = flags(settings, "retire") & (was_retired | equals(results, "verdict", "worse"))
    is_active = ~is_retired & (floats(settings, "planned_weight") > 0)
    bandits = to_table(columns_of(settings) | {"is_retired": is_retired, "is_active": is_active})

    no_segment = pa.nulls(results.num_rows, pa.string())
    parts = [_allocate(to_table(columns_of(results) | {"segment": no_segment}), bandits, priors)]
    if segment_results is not None:
        is_wanted = find_rows(segment_results, bandits, [*METRIC_KEYS, "dimension"]) >= 0
        is_wanted &= ~equals(segment_results, "segment", *UNNAMED_SEGMENTS)
        frozen = parts[0].filter(equals(parts[0], "reason", "withheld"))
        is_wanted &= find_rows(segment_results, frozen, ["experiment"]) < 0
        by_segment = _allocate(segment_results.filter(is_wanted), bandits, priors)
        parts.append(by_segment.filter(~equals(by_segment, "reason", "withheld")))
    return pa.concat_tables(parts)


def _allocate(arms: pa.Table, bandits: pa.Table, priors: pa.Table) -> pa.Table:
    arms = sort_rows(arms, [*METRIC_KEYS, "segment", "variant"])
    settings, group = look_up(arms, bandits, ARM_KEYS), group_ids(arms, ["experiment", "segment"])
    is_active = flags(settings, "is_active")
    keys = [*ARM_KEYS, "segment"]
    posteriors = look_up(arms, posteriors_by(arms, priors, ["segment"]), keys)
    contest = look_up(arms, posteriors_by(arms.filter(is_active), priors, ["segment"]), keys)

    def in_any_arm(condition: Flags) -> Flags:
        return group_total(condition, group) > 0

    is_alone = group_total(is_active, group) == 1
    prob_best = np.where(is_alone, is_active, np.where(is_active, floats(contest, "prob_best"), 0))
    is_withheld = in_any_arm(equals(arms, "verdict", "withheld"))
    is_untested = ~flags(arms, "is_control") & np.isnan(floats(arms, "p_value"))
    is_early = in_any_arm(is_active & (is_untested | np.isnan(prob_best)))
    planned = floats(settings, "planned_weight") * is_active
    planned = divide(planned, group_total(planned, group))
    current = np.nan_to_num(floats(settings, "current_weight"))
    # Weights leave the plan only on a test. If the same arms have none now, data is broken or missing.
    has_moved = in_any_arm(~np.isclose(current, planned)) & ~in_any_arm(is_active != (current > 0))
    is_withheld |= is_early & has_moved & ~is_given(texts(arms, "segment"))
    weight = np.select(
        [is_withheld, is_early],
        [current, planned],
        thompson_weights(prob_best, is_active, floats(settings, "floor"), group),
    )

    merit = np.where(flags(arms, "lower_is_better"), -1, 1) * floats(posteriors, "posterior_mean")
    shortfall = merit[group_argmax(merit, group)[group]] - merit
    is_planned = floats(settings, "planned_weight") > 0
    # Where segments have their own bandits, the gain is theirs: pooled means would miss it.
    has_regret = ~is_withheld & (is_given(texts(arms, "segment")) == is_given(texts(settings, "dimension")))
    return to_table(
        {
            **columns_of(arms, [*METRIC_KEYS, "segment", "variant", "visitors"]),
            "weight": weight,
            "prob_best": prob_best,
            "is_retired": flags(settings, "is_retired"),
            "regret_avoided": only(
                has_regret, regret_avoided(floats(arms, "visitors"), shortfall, is_planned, group)
            ),
            "reason": first_reason({"withheld": is_withheld, "too_early": is_early}),
        }
    )
