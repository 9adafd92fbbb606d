"""`experiment_results` and `daily_results`."""

import numpy as np
import pyarrow as pa
from scipy import special

from stats_py.arms import Arms
from stats_py.arrays import Flags, Ints
from stats_py.comparison import select_rows
from stats_py.groups import expand, group_accumulate, group_argmax, group_sum
from stats_py.missing import only, take
from stats_py.tables.arms import ARM_KEYS, METRIC_KEYS
from stats_py.tables.columns import (
    Columns,
    Dates,
    columns_of,
    dates,
    find_rows,
    flags,
    floats,
    group_ids,
    look_up,
    matching_rows,
    take_rows,
    to_table,
)
from stats_py.tables.comparisons import Design, by_batch, compare_with_control, has_response_bias


def experiment_results(
    moments: pa.Table,
    design: Design,
    daily: pa.Table | None = None,
    caps: pa.Table | None = None,
    windows: pa.Table | None = None,
) -> pa.Table:
    """Return one row per experiment, metric and planned variant, from `variant_moments`.

    `daily` (`daily_results`) adds the date of the first crossing, `caps` (`metric_caps`) the caps, and
    `windows` (`slot_counts`) the visitors who wait for their window to close.
    """
    rows = design.read(moments)
    columns = compare_with_control(rows, design) | _contingency_columns(rows.arms)
    columns["skipped_units"] = rows.arms.stratified.skipped_units.astype(np.int64)
    if daily is not None:
        latest = look_up(rows.keys, _latest(daily, ARM_KEYS), ARM_KEYS)
        columns["first_crossing_date"] = latest["first_crossing_date"]
    if caps is not None:
        is_capped = ~np.isnan(floats(rows.settings, "cap"))
        used = take_rows(caps, np.where(is_capped, find_rows(rows.keys, caps, ARM_KEYS), -1))
        columns |= columns_of(used, ["cap_low", "cap_high", "capped_units", "uncapped_mean"])
    if windows is not None:
        own = to_table(columns_of(rows.keys) | columns_of(rows.settings, ["window_key"]))
        row, window = matching_rows(own, windows, ["experiment", "window_key", "variant"])
        waiting = group_sum(floats(windows, "waiting_visitors")[window], row, own.num_rows)
        columns["waiting_visitors"] = waiting.astype(np.int64)
    return to_table(columns)


def daily_results(moments: pa.Table, design: Design) -> pa.Table:
    """Return the results as they stood at the end of each date, from `daily_moments`."""
    return by_batch(_daily_results, moments, design)


def _daily_results(moments: pa.Table, design: Design) -> pa.Table:
    last_dates = _latest(moments.select([*METRIC_KEYS, "date"]), METRIC_KEYS)
    rows = design.read(_carry_forward(moments, last_dates), ["date"])
    date = dates(rows.keys, "date")
    last_date = dates(look_up(rows.keys, last_dates, METRIC_KEYS), "date")
    final_date = np.fmin(dates(rows.settings, "final_date"), last_date)
    is_final = flags(rows.settings, "is_final") & (date >= final_date)

    series = group_ids(rows.keys, ARM_KEYS)
    is_biased = has_response_bias(rows)[group_argmax(date.astype(float), series)[series]]
    columns = compare_with_control(rows, design, ["date"], is_final, is_biased=is_biased)
    # The settings speak of today. On earlier dates windows were open, unless visitors wait for theirs.
    was_partial = ~is_final & ~flags(rows.settings, "closed_windows_only")
    columns["is_partial"] = np.where(date < last_date, was_partial, columns["is_partial"])
    has_crossed = (columns["verdict"] == "better") | (columns["verdict"] == "worse")
    columns["first_crossing_date"] = _earliest_so_far(date, has_crossed, series)
    return to_table(columns)


def _contingency_columns(arms: Arms) -> Columns:
    is_tested = arms.is_proportion & np.isfinite(arms.classic_test.z)
    fisher_p = np.full(len(is_tested), np.nan)
    fisher_p[is_tested] = select_rows(arms.proportions, is_tested).fisher_p()
    return {
        "fisher_p_value": fisher_p,
        "chi_squared_p_value": special.chdtrc(1, only(is_tested, arms.proportions.chi_squared)),
    }


def _latest(table: pa.Table, keys: list[str]) -> pa.Table:
    return table.take(group_argmax(dates(table, "date").astype(float), group_ids(table, keys)))


def _carry_forward(moments: pa.Table, last_dates: pa.Table) -> pa.Table:
    """Repeat a finished metric until its experiment's last date, as it stays in the family of tests."""
    experiment_end = dates(look_up(last_dates, _latest(last_dates, ["experiment"]), ["experiment"]), "date")
    days_left = (experiment_end - dates(last_dates, "date")).astype(np.int64)
    if not days_left.any():
        return moments
    row, day = expand(1 + take(days_left, find_rows(moments, last_dates, [*METRIC_KEYS, "date"]), 0))
    return to_table(columns_of(moments.take(row)) | {"date": dates(moments, "date")[row] + day})


def _earliest_so_far(date: Dates, holds: Flags, series: Ints) -> Dates:
    order = np.lexsort((date, series))
    earliest = np.where(holds, date, np.datetime64("NaT"))
    earliest[order] = group_accumulate(np.fmin, earliest[order], series[order])
    return earliest
