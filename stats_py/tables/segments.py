"""`segment_results`: each segment's own comparison, and whether the effect really differs between them."""

import numpy as np
import pyarrow as pa

from stats_py.arrays import Flags, Floats, Ints
from stats_py.corrections import benjamini_hochberg
from stats_py.groups import group_argmax, group_total
from stats_py.heterogeneity import heterogeneity
from stats_py.missing import Texts, divide, first_reason, only, take
from stats_py.tables.arms import METRIC_KEYS, ArmRows, read_arms
from stats_py.tables.columns import (
    Columns,
    columns_of,
    distinct,
    find_rows,
    flags,
    floats,
    group_ids,
    texts,
    to_table,
)
from stats_py.tables.comparisons import Design, by_batch, compare_with_control, has_response_bias

BY = ["dimension", "segment"]
DIMENSION_KEYS = [*METRIC_KEYS, "dimension"]
SEGMENT_KEYS = [*METRIC_KEYS, *BY]
FAMILY_KEYS = [*DIMENSION_KEYS, "variant"]


def segment_results(moments: pa.Table, design: Design) -> pa.Table:
    """Return one row per experiment, metric, dimension, segment and variant, from `segment_moments`."""
    return by_batch(_segment_results, moments, design)


def _segment_results(moments: pa.Table, design: Design) -> pa.Table:
    rows = design.read(moments, BY)
    is_testable = rows.arms.is_testable
    segments = np.maximum(group_total(is_testable, group_ids(rows.keys, FAMILY_KEYS)), 1)
    whole = design.read(moments, ["dimension"])
    is_biased = has_response_bias(whole)[find_rows(rows.keys, whole.keys, FAMILY_KEYS)]
    columns = compare_with_control(rows, design, BY, segments=segments, is_biased=is_biased)

    is_thin = group_total(is_testable, rows.arms.layout.group) == 0
    pooled, pool = _pool_thin_segments(moments, rows, is_thin, design)
    p_value, shrunken_lift = (values[pool] for values in _compare_segments(pooled))
    is_compared = ~flags(rows.keys, "is_control") & (columns["verdict"] != "withheld")
    columns |= {
        "heterogeneity_p_value": only(is_compared, p_value),
        "shrunken_lift": only(is_compared & ~flags(rows.settings, "in_points"), shrunken_lift),
        "heterogeneity_reason": first_reason(
            {
                "withheld": columns["verdict"] == "withheld",
                "one_segment": is_compared & np.isnan(p_value),
                "in_points": is_compared & flags(rows.settings, "in_points"),
                "zero_control_mean": is_compared & np.isnan(shrunken_lift),
            }
        ),
        "is_exploratory": ~flags(rows.settings, "is_final"),
    }
    return to_table(columns | {"recommended_variant": _recommend(rows, columns)})


def _pool_thin_segments(
    moments: pa.Table, rows: ArmRows, is_thin: Flags, design: Design
) -> tuple[ArmRows, Ints]:
    """Return the arms with each dimension's thin segments as one, and each row's place among them."""
    if not is_thin.any():
        return rows, np.arange(len(is_thin))
    pool = np.where(is_thin, -1, rows.arms.layout.group)
    keys = to_table(columns_of(rows.keys) | {"segment": pool})
    owner = find_rows(moments, rows.keys, [*SEGMENT_KEYS, "variant"])
    relabelled = to_table(columns_of(moments) | {"segment": take(pool, owner, -1)})
    arm_keys = [*SEGMENT_KEYS, "variant"]
    pooled = read_arms(relabelled, distinct(keys, arm_keys), design.metrics, SEGMENT_KEYS)
    return pooled, group_ids(keys, arm_keys)


def _compare_segments(rows: ArmRows) -> tuple[Floats, Floats]:
    """Return the heterogeneity p-value, adjusted over dimensions and arms, and the shrunken lift."""
    arms, family = rows.arms, group_ids(rows.keys, FAMILY_KEYS)
    test, is_testable = arms.stratified.unguarded, arms.is_testable
    has_no_log = (is_testable & np.isnan(test.log_lift + arms.lift)) | flags(rows.settings, "in_points")
    on_differences = group_total(has_no_log, family) > 0
    effect = np.where(on_differences, arms.difference, test.log_lift)
    variance = np.where(on_differences, test.standard_error**2, test.log_lift_variance)
    result = heterogeneity(only(is_testable, effect), variance, family)

    first = np.unique(family, return_index=True)[1]
    p_value = benjamini_hochberg(result.p_value[first], group_ids(rows.keys, METRIC_KEYS)[first])[family]
    of_differences = only(~np.isnan(arms.lift), divide(result.shrunken, np.abs(test.control)))
    return p_value, np.where(on_differences, of_differences, np.expm1(only(~on_differences, result.shrunken)))


def _recommend(rows: ArmRows, columns: Columns) -> Texts:
    """A segment's own winner, named only where the effect differs and the segment's own interval decides."""
    layout, verdict = rows.arms.layout, columns["verdict"]
    differs = columns["heterogeneity_p_value"] < floats(rows.settings, "alpha")
    gain = np.where(columns["lower_is_better"], -1, 1) * columns["difference"]
    winner = group_argmax(only(differs & (verdict == "better"), gain), layout.group)[layout.group]
    all_lose = group_total(~layout.is_control & ~(differs & (verdict == "worse")), layout.group) == 0
    control_wins = all_lose & (group_total(differs, layout.group) > 0)
    return take(texts(rows.keys, "variant"), np.where(control_wins, layout.control, winner), None)
