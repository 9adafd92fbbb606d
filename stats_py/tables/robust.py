"""`robust_results`: winsorized and trimmed means, percentiles and the trimean, each with a valid test."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from stats_py.arms import Arms
from stats_py.arrays import Flags, Floats
from stats_py.comparison import Comparison, MixedComparison, relative_lift
from stats_py.groups import expand, group_total
from stats_py.means import MeanComparison, guard_variances, welch
from stats_py.missing import is_given, only, quietly, take
from stats_py.robust import (
    PERCENTILES,
    QuantileComparison,
    quantile_error,
    trimean_variance,
    trimmed_variance,
)
from stats_py.tables.arms import ARM_KEYS, ArmRows
from stats_py.tables.columns import columns_of, equals, find_rows, flags, floats, look_up, take_rows, to_table
from stats_py.tables.comparisons import Design, has_response_bias
from stats_py.tables.verdicts import Evidence, judge, read_rules, withholding_reasons

ESTIMATORS = ["winsorized", "trimmed", "trimean", *PERCENTILES]


class Estimator(NamedTuple):
    estimate: Floats
    test: Comparison
    classic_test: Comparison
    lacks_ranks: Flags
    is_tied: Flags


def robust_results(
    statistics: pa.Table, moments: pa.Table, design: Design, caps: pa.Table | None = None
) -> pa.Table:
    """Return one row per experiment, robust metric, variant and estimator.

    The tables are `robust_statistics`, `variant_moments` and `metric_caps`.
    """
    rows = replace(design, metrics=design.metrics.filter(flags(design.metrics, "robust"))).read(moments)
    tables = [_one_estimator(name, rows, statistics, design) for name in ESTIMATORS]
    arm, estimator = expand(np.full(rows.keys.num_rows, len(ESTIMATORS)))
    table = pa.concat_tables(tables).take(estimator * rows.keys.num_rows + arm)
    if caps is None:
        return table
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

    estimator = (_of_mean if name in ("winsorized", "trimmed") else _of_ranks)(name, read, arms)
    visitors = group_total(arms.totals.visitors, arms.layout.group)
    rules = read_rules(keys, settings, [], visitors, flags(settings, "is_final"), np.ones_like(visitors))
    withheld = withholding_reasons(keys, design.health, "all")
    withheld = np.where(has_response_bias(rows) & ~is_given(withheld), "response_bias", withheld)
    return to_table(
        {
            **columns_of(keys),
            **columns_of(settings, ["role", "lower_is_better"]),
            "estimator": np.full(keys.num_rows, name),
            "visitors": arms.totals.visitors.astype(np.int64),
            "units": arms.totals.units.astype(np.int64),
            "estimate": estimator.estimate,
            **judge(keys, settings, _evidence(estimator, arms, unfit), rules, withheld),
        }
    )


def _of_mean(name: str, read: Callable[..., list[Floats]], arms: Arms) -> Estimator:
    """With nothing trimmed, Yuen's test is Welch's, and a capped mean needs the guard that any mean does."""
    units = arms.totals.units
    estimate, variance, kept = read(name, "estimate", "variance", "kept_units")
    arm = estimate, trimmed_variance(units, kept, variance), kept
    classic = welch(*arm, *map(arms.of_control, arm))
    test = _guarded(classic, units, arms.of_control(units)) if name == "winsorized" else classic
    return Estimator(estimate, test, classic, *np.zeros((2, len(units)), dtype=bool))


def _of_ranks(name: str, read: Callable[..., list[Floats]], arms: Arms) -> Estimator:
    parts = ["lower_hinge", "median", "upper_hinge"] if name == "trimean" else [name]
    value, low, high = np.stack([read(part, "estimate", "low", "high") for part in parts], axis=1)
    test: Comparison
    if name == "trimean":
        arm = (
            (value[0] + 2 * value[1] + value[2]) / 4,
            trimean_variance(*quantile_error(low, high)),
            arms.totals.units,
        )
        test = welch(*arm, *map(arms.of_control, arm))
    else:
        arm = value[0], low[0], high[0]
        test = QuantileComparison(*arm, *map(arms.of_control, arm))
    lacks_ranks = ~np.isnan(arm[0]) & np.isnan(low + high).any(axis=0)
    return Estimator(arm[0], test, test, lacks_ranks, ((low == value) | (high == value)).any(axis=0))


def _evidence(estimator: Estimator, arms: Arms, unfit: dict[str, Flags]) -> Evidence:
    is_treatment = ~arms.layout.is_control

    def in_either_arm(condition: Flags) -> Flags:
        return is_treatment & (condition | take(condition, arms.layout.control, False))

    faults = {
        **unfit,
        **{reason: held for reason, held in arms.faults.items() if reason != "zero_variance"},
        "too_few_units": arms.faults["too_few_units"] | in_either_arm(estimator.lacks_ranks),
        # Ranks cannot be weighted by period, and pooling periods would mistake drift for an effect.
        "changing_split": is_treatment & arms.has_periods,
        "tied_quantile": in_either_arm(estimator.is_tied),
    }
    is_sound = is_treatment & ~np.any(list(faults.values()), axis=0)
    can_test = is_sound & ~np.isnan(estimator.test.z)
    control = only(~arms.has_periods, arms.of_control(estimator.estimate))
    return Evidence(
        tests=[(can_test, estimator.test)],
        classic_test=MixedComparison([(can_test, estimator.classic_test)]),
        difference=estimator.estimate - control,
        lift=relative_lift(estimator.estimate, control),
        control_mean=control,
        faults=faults | {"zero_variance": is_sound & ~can_test},
        shortfalls=arms.shortfalls,
        notes={},
    )


def _guarded(test: MeanComparison, units: Floats, control_units: Floats) -> MeanComparison:
    treatment, control = guard_variances(test.treatment_variance, units, test.control_variance, control_units)
    return replace(test, treatment_variance=treatment, control_variance=control)
