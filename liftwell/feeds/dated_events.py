"""Events that have a date and no time of day, which files write as a bare date or as midnight.

At midnight, an order would come before the exposure that led to it. So it moves to the day's last moment.
"""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from liftwell.feeds.fitting_parquet import naming_damage
from liftwell.feeds.scratch import file_literal, open_scratch
from liftwell.feeds.sources import Converted
from liftwell.sql import identifier, literal

_MOVED = "dated_events.parquet"
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def move_to_end_of_day(events: Converted, folder: Path, timezone: str) -> Converted:
    """Move the events of each name whose times in this file are all midnight, in `timezone` or in UTC."""
    parquet = folder / events.parquet
    with naming_damage(parquet):
        if not _may_hold_dates(parquet, events.columns["event_name"], events.columns["event_at"]):
            return events
    name, column = (identifier(events.columns[ours]) for ours in ("event_name", "event_at"))
    rows = f"read_parquet({file_literal(parquet)}, hive_partitioning = false)"
    at = f"{column}::timestamptz"
    in_utc = f"timezone('UTC', {at})"
    is_local = f"{at} = {at}::date::timestamptz"
    with open_scratch(folder, timezone, parquet) as scratch, naming_damage(parquet):
        dated = scratch.run(f"""
            select {name}::varchar from {rows}
            where {name} is not null and isfinite({at})
            group by all
            having bool_and({is_local} or {in_utc} = {in_utc}::date)
        """)
        if not dated:
            return events
        # Midnight in UTC may stand for the day in either zone. The later end follows every exposure of both.
        day_end = f"""case
            when {is_local} then ({at}::date + 1)::timestamptz
            else greatest(({in_utc}::date + 1)::timestamptz, {at} + interval 24 hour)
        end"""
        names = ", ".join(literal(text) for (text,) in dated)
        moved = f"if({name}::varchar in ({names}), {day_end} - interval 1 microsecond, {at})"
        scratch.write(f"select * replace ({moved} as {column}) from {rows}", folder / _MOVED)
    if parquet.parent == folder:
        parquet.unlink()
    return replace(events, parquet=_MOVED)


def _may_hold_dates(parquet: Path, name: str, time: str) -> bool:
    """Every zone's midnight is on a quarter of an hour. Only row groups that start or end on one are read.

    Dates are the earliest times of their day, so they nearly always show there. The build refuses any others.
    """
    with pq.ParquetFile(parquet) as file:
        position = [column.path for column in file.schema].index(time)
        quarter = 900 * _PER_SECOND[file.schema_arrow.field(time).type.unit]
        for group in range(file.num_row_groups):
            span = file.metadata.row_group(group).column(position).statistics
            has_span = span and span.has_min_max and span.physical_type == "INT64"
            if has_span and span.min_raw % quarter and span.max_raw % quarter:
                continue
            names, times = file.read_row_group(group, [name, time], use_threads=False).columns
            times = times.cast(pa.timestamp(times.type.unit))
            is_timed = pc.not_equal(times, pc.floor_temporal(times, 15, "minute"))
            if len(names.filter(is_timed).unique()) < len(names.unique()):
                return True
    return False
