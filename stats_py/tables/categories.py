"""`category_results`: whether a variant changes the mix of a `category` metric."""

import numpy as np
import pyarrow as pa
from scipy import special

from stats_py.arms import MIN_UNITS
from stats_py.arrays import Floats, Ints
from stats_py.categories import compare_mixes
from stats_py.comparison import normal_critical
from stats_py.groups import group_argmax, group_sum, group_total
from stats_py.missing import divide, first_reason, is_given, only, take
from stats_py.tables.arms import ARM_KEYS, METRIC_KEYS, planned_arms
from stats_py.tables.columns import (
    columns_of,
    distinct,
    find_rows,
    flags,
    floats,
    group_ids,
    ints,
    look_up,
    matching_rows,
    rows_by_key,
    to_table,
)
from stats_py.tables.comparisons import Design
from stats_py.tables.verdicts import read_rules, withholding_reasons


def category_results(counts: pa.Table, design: Design) -> pa.Table:
    """Return one row per experiment, metric, variant and category, from `category_counts`."""
    arms = planned_arms(distinct(counts.select(METRIC_KEYS), METRIC_KEYS), design.variants)
    group = group_ids(arms, METRIC_KEYS)
    control = group_argmax(only(flags(arms, "is_control"), 1), group)[group]
    tests = _test_mixes(arms, control, counts, design)

    categories = distinct(counts.select([*METRIC_KEYS, "category"]), [*METRIC_KEYS, "category"])
    arm, category = matching_rows(arms, categories, METRIC_KEYS)
    keys = to_table(columns_of(arms.take(arm)) | columns_of(categories.take(category), ["category"]))
    units = group_sum(floats(counts, "units"), find_rows(counts, keys, [*ARM_KEYS, "category"]), len(arm))
    share = divide(units, group_total(units, arm))
    control_row = group_argmax(only(flags(keys, "is_control"), 1), category)[category]
    return to_table(
        {
            **columns_of(keys),
            "category_visitors": units.astype(np.int64),
            "share": share,
            "share_difference": only(~flags(keys, "is_control"), share - take(share, control_row)),
            **columns_of(tests.take(arm)),
        }
    )


def _test_mixes(arms: pa.Table, control: Ints, counts: pa.Table, design: Design) -> pa.Table:
    settings, is_treatment = look_up(arms, design.metrics, METRIC_KEYS), ~flags(arms, "is_control")
    cells, units = rows_by_key(arms, counts, ARM_KEYS), floats(counts, "units")
    period, category = ints(counts, "period"), group_ids(counts, ["category"])
    visitors = np.array([units[own].sum() for own in cells], dtype=float)

    statistic, df = np.zeros((2, arms.num_rows))
    for arm in np.flatnonzero(is_treatment):
        pair = cells[arm], cells[control[arm]]
        statistic[arm], df[arm] = _sum_over_periods(pair, period, category, units)
    is_clustered = flags(settings, "is_clustered")
    classic_p_value = special.chdtrc(only((df > 0) & ~is_clustered, df), statistic)

    withheld = withholding_reasons(arms, design.health, "all")
    is_withheld = is_treatment & is_given(withheld)
    is_early = is_treatment & (np.minimum(visitors, visitors[control]) < MIN_UNITS)
    size, is_final = group_total(visitors, group_ids(arms, METRIC_KEYS)), flags(settings, "is_final")
    rules = read_rules(arms, settings, [], size, is_final, np.ones_like(size))
    p_value = rules.decide(only(~is_withheld & ~is_early, normal_critical(classic_p_value))).p_value
    reasons = {
        "no_units": visitors == 0,
        "no_control": visitors[control] == 0,
        "not_for_clusters": is_treatment & is_clustered,
        "too_early": is_early,
        "one_category": is_treatment & (df == 0),
        "awaiting_final_test": is_treatment & np.isnan(p_value),
    }
    verdicts = {
        "withheld": is_withheld,
        "different": p_value < rules.alpha,
        "inconclusive": is_treatment & is_final,
        "running": is_treatment,
    }
    return to_table(
        {
            "visitors": visitors.astype(np.int64),
            "p_value": p_value,
            "verdict": first_reason(verdicts),
            "reason": np.where(is_withheld, withheld, first_reason(reasons)),
            "classic_p_value": classic_p_value,
            "chi_squared": only(~np.isnan(classic_p_value), statistic),
            "degrees_of_freedom": np.ma.array(df.astype(np.int64), mask=np.isnan(classic_p_value)),
        }
    )


def _sum_over_periods(
    pair: tuple[Ints, Ints], period: Ints, category: Ints, units: Floats
) -> tuple[float, int]:
    """Periods are tested apart, so that a mix that drifts during a ramp is not put down to the variant."""
    rows, side = np.concatenate(pair), np.repeat([0, 1], [len(pair[0]), len(pair[1])])
    periods, table = np.unique(period[rows], return_inverse=True)
    categories, column = np.unique(category[rows], return_inverse=True)
    tables = np.zeros((len(periods), 2, len(categories)))
    tables[table, side, column] = units[rows]
    tests = [test for test in map(compare_mixes, tables) if test.df]
    return sum(test.statistic for test in tests), sum(test.df for test in tests)
