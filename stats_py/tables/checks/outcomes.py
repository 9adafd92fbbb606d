"""Checks on the metrics' values. Each tests all comparisons at once, and reports an experiment's worst."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from stats_py.alarms import alarm_p_value
from stats_py.arms import MIN_NONZERO, MIN_UNITS, Arms
from stats_py.arrays import Flags, Floats, Ints
from stats_py.groups import group_argmax, group_total
from stats_py.missing import divide, only, quietly
from stats_py.moments import W, X, Y, Z
from stats_py.tables.arms import ARM_KEYS, METRIC_KEYS, ArmRows
from stats_py.tables.checks import Finding, tested, unchecked
from stats_py.tables.columns import equals, flags, floats, group_ids, look_up, rows_by_key
from stats_py.tables.comparisons import response_p_value

# A unit dominates when it holds most of a metric's squares and is this many times a typical non-zero total.
DOMINANT_MULTIPLE = 50


def report_worst(
    experiments: pa.Table,
    keys: pa.Table,
    p_values: Floats,
    reason: str,
    describe: Callable[[int], str],
    if_passed: str,
    if_untested: Finding,
    is_corrected: bool = True,
) -> Iterator[Finding]:
    """Yield each experiment's smallest p-value, multiplied by their number if `is_corrected`."""
    for rows in rows_by_key(experiments, keys, ["experiment"]):
        rows = rows[~np.isnan(p_values[rows])]
        if len(rows):
            worst = int(rows[np.argmin(p_values[rows])])
            yield tested(
                p_values[worst] * (len(rows) if is_corrected else 1), reason, describe(worst), if_passed
            )
        else:
            yield if_untested


def check_empty_metric(experiments: pa.Table, rows: ArmRows) -> Iterator[Finding]:
    """A listed metric that nobody has most often lacks its values, or the ids of the exposures."""
    totals, metric = rows.arms.totals, rows.arms.layout.group
    # A predicted metric, the only kind with a delay, has reasons of its own for being empty.
    is_empty = ~equals(rows.settings, "role", "other") & (floats(rows.settings, "delay_days") == 0)
    is_empty &= (group_total(totals.visitors, metric) >= MIN_UNITS) & (
        group_total(totals.nonzero_units, metric) == 0
    )
    for own in rows_by_key(experiments, rows.keys, ["experiment"]):
        if is_empty[own].any():
            names = ", ".join(rows.keys["metric"].take(own[is_empty[own]]).unique().to_pylist())
            detail = (
                f"No visitor has any {names}. Check its SQL, that its `value` is filled in, and that its ids "
                "are those of the exposures."
            )
            yield Finding(False, detail, "empty_metric")
        else:
            yield Finding(True, "No listed metric is empty.")


def check_pre_period(experiments: pa.Table, rows: ArmRows) -> Iterator[Finding]:
    """Before exposure the arms can differ only by chance."""
    before = _before_exposure(rows.arms)
    gap = before.difference
    z = only(flags(rows.settings, "cuped") & before.is_testable, before.stratified.test.z)
    return report_worst(
        experiments,
        rows.keys,
        alarm_p_value(z, before.totals.units),
        "pre_period_imbalance",
        lambda row: f"Before exposure, {_name(rows, row)} was {gap[row]:+.3g} away from the control.",
        "The variants were alike before exposure.",
        unchecked("no_pre_period", "There is too little data from before exposure."),
    )


def check_response_bias(experiments: pa.Table, rows: ArmRows) -> Iterator[Finding]:
    """Answers are comparable only if the variant does not change who answers."""
    rates = rows.arms.response_rates
    rate = divide(rates.treatment_successes, rates.treatment_units)
    control_rate = rows.arms.of_control(rate)
    return report_worst(
        experiments,
        rows.keys,
        response_p_value(rows),
        "response_bias",
        lambda row: f"{rate[row]:.1%} respond to {_name(rows, row)}, {control_rate[row]:.1%} in the control.",
        "Visitors respond as often in every variant.",
        unchecked("no_responses", "No metric of first values has responses to compare."),
        is_corrected=False,  # Each comparison is withheld on its own, and the check must say so.
    )


def check_dominant_visitor(experiments: pa.Table, rows: ArmRows, moments: pa.Table) -> Iterator[Finding]:
    largest, share, dominates = _largest_units(rows, moments)
    for own in rows_by_key(experiments, rows.keys, ["experiment"]):
        if dominates[own].any():
            row = int(own[np.nanargmax(only(dominates[own], share[own]))])
            detail = (
                f"One unit's total of {largest[row]:,.6g} makes up {share[row]:.0%} of the squared totals of "
                f"{_name(rows, row)}. Consider `cap` or `robust` for this metric."
            )
            yield Finding(False, detail, "dominant_visitor")
        elif np.isnan(share[own]).all():
            yield unchecked("too_early", "Too few units have an outcome.")
        else:
            yield Finding(True, "No single unit dominates a metric.")


@quietly
def _largest_units(rows: ArmRows, moments: pa.Table) -> tuple[Floats, Floats, Flags]:
    """Return each metric's largest total on its arm's row, its share of the squares, and if it dominates."""
    totals, metric = rows.arms.totals, rows.arms.layout.group
    squares = group_total(totals.scatter[:, Y, Y] + totals.units * totals.mean[:, Y] ** 2, metric)
    others = group_total(totals.nonzero_units, metric) - 1
    largest_cells = moments.take(_largest_cells(moments))
    largest = floats(look_up(rows.keys, largest_cells, ARM_KEYS), "max_y")
    share = only(others >= MIN_NONZERO, largest**2 / squares)
    typical = np.sqrt(np.maximum(squares - largest**2, 0) / others)
    return largest, share, (share > 0.5) & (largest > DOMINANT_MULTIPLE * typical)


def _largest_cells(moments: pa.Table) -> Ints:
    cells = group_argmax(floats(moments, "max_y"), group_ids(moments, METRIC_KEYS))
    return cells[cells >= 0]


def _before_exposure(arms: Arms) -> Arms:
    swap = [X, Z, Y, W]
    cells = arms.cells
    # How many units were active earlier is not known; the variance guard keeps a sparse arm honest.
    earlier = replace(
        cells, nonzero_units=cells.units, mean=cells.mean[:, swap], scatter=cells.scatter[:, swap][:, :, swap]
    )
    never = np.zeros_like(arms.wants_cuped)
    return replace(arms, cells=earlier, wants_cuped=never, may_be_proportion=never)


def _name(rows: ArmRows, row: int) -> str:
    return f"{rows.keys['metric'][row]} in {rows.keys['variant'][row]}"
