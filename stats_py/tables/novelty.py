"""`novelty_results`: the effect by days since exposure, which shows a lift that wears off or builds up."""

import numpy as np
import pyarrow as pa

from stats_py.alarms import alarm_p_value
from stats_py.arms import MIN_NONZERO
from stats_py.comparison import normal_critical
from stats_py.groups import group_total
from stats_py.missing import first_reason, only
from stats_py.tables.arms import ARM_KEYS, METRIC_KEYS, complete_moments, planned_arms, read_arms
from stats_py.tables.columns import (
    columns_of,
    distinct,
    flags,
    floats,
    group_ids,
    ints,
    look_up,
    matching_rows,
    to_table,
    with_values,
)
from stats_py.tables.comparisons import Design

SPAN_KEYS = [*METRIC_KEYS, "first_day", "last_day"]
CELL_KEYS = [*SPAN_KEYS, "variant", "period"]


def novelty_results(active: pa.Table, moments: pa.Table, design: Design) -> pa.Table:
    """Return one row per experiment, primary metric, span of days and variant.

    `active` is `novelty_moments`, and `moments` (`variant_moments`) supplies everyone else. A lift that is
    the same in every span leaves each span's share of the total unchanged: that share is what is tested.
    """
    spans = distinct(active.filter(ints(active, "nonzero_units") > 0).select(SPAN_KEYS), SPAN_KEYS)
    cells, keys = _with_idle_units(active, moments, spans), planned_arms(spans, design.variants)
    metrics = with_values(design.metrics, type="ratio", cuped=False)
    shares = read_arms(cells, keys, metrics, SPAN_KEYS).arms
    per_visitor = with_values(cells, mean_w=1.0, cov_yw=0.0, cov_ww=0.0)
    _, settings, arms = read_arms(per_visitor, keys, metrics, SPAN_KEYS)

    has_lift = ~np.isnan(arms.lift) & ~flags(settings, "in_points")
    critical = only(arms.is_testable & has_lift, normal_critical(floats(settings, "alpha")))
    low, high = arms.stratified.test.lift_interval(critical)
    # A span that holds nearly everything is as hard to test as one that holds nearly nothing.
    nonzero = arms.totals.nonzero_units
    elsewhere = group_total(nonzero, group_ids(keys, ARM_KEYS)) - nonzero
    is_tested = shares.is_testable & (elsewhere + arms.of_control(elsewhere) >= 2 * MIN_NONZERO)
    is_treatment = ~arms.layout.is_control
    reasons = {
        **arms.faults,
        **{name: held & is_treatment for name, held in arms.shortfalls.items()},
        "in_points": is_treatment & flags(settings, "in_points"),
        "zero_control_mean": is_treatment & ~has_lift,
        "control_mean_near_zero": is_treatment & np.isnan(low),
        "one_span": is_treatment & ~is_tested,
    }
    return to_table(
        {
            **columns_of(keys),
            "visitors": arms.totals.visitors.astype(np.int64),
            "mean": arms.mean,
            "difference": arms.difference,
            "lift": only(has_lift, arms.lift),
            "classic_lift_low": low,
            "classic_lift_high": high,
            "novelty_p_value": alarm_p_value(only(is_tested, shares.stratified.test.z), shares.totals.units),
            "reason": first_reason(reasons),
        }
    )


def _with_idle_units(active: pa.Table, moments: pa.Table, spans: pa.Table) -> pa.Table:
    span, cell = matching_rows(spans, moments, METRIC_KEYS)
    keys = to_table(columns_of(spans.take(span)) | columns_of(moments.take(cell), ["variant", "period"]))
    idle_units = ints(moments, "units")[cell] - ints(look_up(keys, active, CELL_KEYS), "units")
    zeros = {"nonzero_units": np.zeros_like(idle_units)} | dict.fromkeys(
        ["mean_y", "mean_w", "cov_yy", "cov_yw", "cov_ww"], np.zeros(len(idle_units))
    )
    idle = to_table(columns_of(keys) | {"units": idle_units} | zeros).filter(idle_units > 0)
    return complete_moments(pa.concat_tables([active.select(idle.column_names).cast(idle.schema), idle]))
