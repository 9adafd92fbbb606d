"""`robust_results`: winsorized and trimmed means, percentiles and the trimean, each with a valid test."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from stats_py.arrays import Flags, Floats
from stats_py.comparison import Comparison, MixedComparison, relative_lift
from stats_py.groups import expand, group_total
from stats_py.means import MeanComparison, guard_variances, welch
from stats_py.missing import divide, only, quietly, take
from stats_py.robust import QuantileComparison, quantile_error, trimean_variance, trimmed_variance
from stats_py.tables.arms import METRIC_KEYS, ArmRows
from stats_py.tables.columns import columns_of, equals, find_rows, flags, floats, look_up, take_rows, to_table
from stats_py.tables.comparisons import Design
from stats_py.tables.verdicts import Evidence, judge, read_rules, withholding_reasons

PERCENTILES = ["p10", "p25", "median", "p75", "p90", "p95", "p99"]
ESTIMATORS = ["winsorized", "trimmed", "trimean", *PERCENTILES]
ARM_KEYS = [*METRIC_KEYS, "variant"]


def robust_results(statistics: pa.Table, moments: pa.Table, design: Design, caps: pa.Table) -> pa.Table:
    """Return one row per experiment, robust metric, variant and estimator.

    The tables are `robust_statistics`, `variant_moments` and `metric_caps`.
    """
    rows = replace(design, metrics=design.metrics.filter(flags(design.metrics, "robust"))).read(moments)
    tables = [_one_estimator(name, rows, statistics, design) for name in ESTIMATORS]
    arm, estimator = expand(np.full(rows.keys.num_rows, len(ESTIMATORS)))
    table = pa.concat_tables(tables).take(estimator * rows.keys.num_rows + arm)
    used_caps = take_rows(caps, np.where(estimator == 0, find_rows(table, caps, ARM_KEYS), -1))
    return to_table(columns_of(table) | columns_of(used_caps, ["cap_low", "cap_high", "capped_units"]))


@quietly
def _one_estimator(name: str, rows: ArmRows, statistics: pa.Table, design: Design) -> pa.Table:
    keys, settings, arms = rows
    unfit = {"not_for_ratios": equals(settings, "type", "ratio"), "not_for_clusters": arms.is_clustered}
    has_estimate = ~np.any([*unfit.values(), arms.own_faults["non_finite_input"]], axis=0)

    def read(estimator: str, *columns: str) -> list[Floats]:
        found = look_up(keys, statistics.filter(equals(statistics, "estimator", estimator)), ARM_KEYS)
        return [only(has_estimate, floats(found, column)) for column in columns]

    units = arms.totals.units
    is_short = is_tied = np.zeros(len(units), dtype=bool)
    if name in ("winsorized", "trimmed"):
        estimate, variance, kept = read(name, "estimate", "variance", "kept_units")
        arm = estimate, trimmed_variance(units, kept, variance), kept
        classic_mean = welch(*arm, *map(arms.of_control, arm))
        test: Comparison = _guarded(classic_mean, units, arms.of_control(units)) if name == "winsorized" else classic_mean
        classic: Comparison = classic_mean
    else:
        parts = ["lower_hinge", "median", "upper_hinge"] if name == "trimean" else [name]
        value, low, high = np.stack([read(part, "estimate", "low", "high") for part in parts], axis=1)
        is_short = has_estimate & np.isnan(low + high).any(axis=0)
        is_tied = ((low == value) | (high == value)).any(axis=0)
        if name == "trimean":
            estimate = (value[0] + 2 * value[1] + value[2]) / 4
            arm = estimate, trimean_variance(*quantile_error(low, high)), units
            test = classic = welch(*arm, *map(arms.of_control, arm))
        else:
            estimate, arm = value[0], (value[0], low[0], high[0])
            test = classic = QuantileComparison(*arm, *map(arms.of_control, arm))

    def in_either_arm(condition: Flags) -> Flags:
        return ~arms.layout.is_control & (condition | take(condition, arms.layout.control, False))

    # Ranks cannot be weighted by period, and pooling periods would mistake drift for an effect.
    control = only(~arms.has_periods, arms.of_control(estimate))
    faults = {
        **unfit,
        **{reason: held for reason, held in arms.faults.items() if reason != "zero_variance"},
        "changing_split": arms.has_periods & ~arms.layout.is_control,
    }
    faults["too_few_units"] = faults["too_few_units"] | in_either_arm(is_short)
    faults["tied_quantile"] = in_either_arm(is_tied)
    is_untested = np.any([*faults.values(), arms.layout.is_control], axis=0)
    faults["zero_variance"] = ~is_untested & np.isnan(test.z)
    can_test = ~is_untested & ~faults["zero_variance"]

    evidence = Evidence(
        tests=[(can_test, test)],
        classic_test=MixedComparison([(can_test, classic)]),
        difference=estimate - control,
        lift=relative_lift(estimate, control),
        control_mean=control,
        faults=faults,
        shortfalls=arms.shortfalls,
        notes={},
    )
    visitors = group_total(arms.totals.visitors, arms.layout.group)
    rules = read_rules(keys, settings, [], visitors, flags(settings, "is_final"), np.ones_like(units))
    return to_table(
        {
            **columns_of(keys),
            **columns_of(settings, ["role", "lower_is_better"]),
            "estimator": np.full(len(units), name),
            "visitors": arms.totals.visitors.astype(np.int64),
            "units": units.astype(np.int64),
            "estimate": estimate,
            **judge(keys, settings, evidence, rules, withholding_reasons(keys, design.health, "all")),
        }
    )


def _guarded(test: MeanComparison, units: Floats, control_units: Floats) -> MeanComparison:
    treatment, control = guard_variances(test.treatment_variance, units, test.control_variance, control_units)
    return replace(test, treatment_variance=treatment, control_variance=control)
