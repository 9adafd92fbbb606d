"""Checks that an effect is one steady thing: over days since exposure, and under other experiments."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from stats_py.alarms import alarm_p_value
from stats_py.comparison import normal_critical
from stats_py.groups import group_total
from stats_py.heterogeneity import heterogeneity
from stats_py.missing import only
from stats_py.tables.arms import ARM_KEYS, METRIC_KEYS, complete_moments, planned_arms, read_arms
from stats_py.tables.checks import Finding, unchecked
from stats_py.tables.checks.outcomes import report_worst
from stats_py.tables.columns import distinct, floats, group_ids, with_values
from stats_py.tables.comparisons import Design

OVERLAP_KEYS = [*METRIC_KEYS, "other_experiment", "other_variant"]


def check_novelty(experiments: pa.Table, novelty: pa.Table) -> Iterator[Finding]:
    """`novelty` is `novelty_results`."""
    series = group_ids(novelty, ARM_KEYS)

    def describe(row: int) -> str:
        spans = novelty.filter(series == series[row]).to_pylist()
        lifts = (
            f"{span['lift']:+.1%} from day {span['first_day']}" for span in spans if span["lift"] is not None
        )
        name = f"{spans[0]['metric']} in {spans[0]['variant']}"
        return f"The lift of {name} changes with the days since exposure: {', '.join(lifts)}."

    return report_worst(
        experiments,
        novelty,
        floats(novelty, "novelty_p_value"),
        "novelty",
        describe,
        "The lift does not change with the days since exposure.",
        unchecked("one_span", "No primary metric has enough outcomes on different days since exposure."),
    )


def check_interaction(experiments: pa.Table, overlaps: pa.Table, design: Design) -> Iterator[Finding]:
    """Two effects that simply add, or simply multiply, are no interaction: both scales must show one."""
    keys = planned_arms(distinct(overlaps.select(OVERLAP_KEYS), OVERLAP_KEYS), design.variants)
    metrics = with_values(design.metrics, type="sum", cuped=False)
    arms = read_arms(complete_moments(overlaps), keys, metrics, OVERLAP_KEYS).arms
    test, family = arms.stratified.test, group_ids(keys, [*METRIC_KEYS, "other_experiment", "variant"])
    scales = (arms.difference, test.standard_error**2), (test.log_lift, test.log_lift_variance)
    p_value = np.fmax(*(heterogeneity(only(arms.is_testable, x), v, family).p_value for x, v in scales))

    first = np.unique(family, return_index=True)[1]
    pairs = keys.take(first)
    return report_worst(
        experiments,
        pairs,
        alarm_p_value(normal_critical(p_value), group_total(arms.totals.units, family))[first],
        "interaction",
        lambda row: (
            f"The effect of {pairs['variant'][row]} on {pairs['metric'][row]} depends on "
            f"the variant of {pairs['other_experiment'][row]}."
        ),
        "No overlapping experiment changes the effect.",
        unchecked("no_overlap", "Too few visitors were in another experiment at the same time."),
    )
