"""Events that have a date and no time of day, which files write as a bare date or as midnight.

At midnight, an order would come before the exposure that led to it. So it moves to the day's last moment.
"""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from liftwell.feeds.fitting_parquet import naming_damage
from liftwell.feeds.scratch import file_literal, open_scratch
from liftwell.feeds.sources import Converted
from liftwell.sql import identifier, literal

_MOVED = "dated_events.parquet"
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_PILE = 3  # among times of day, fewer midnights could be chance


def move_to_end_of_day(events: Converted, folder: Path, timezone: str) -> Converted:
    """Move a name's midnights, in `timezone` or in UTC, if they are all its times, or half its round ones."""
    parquet = folder / events.parquet
    with naming_damage(parquet):
        if not _may_hold_dates(parquet, events.columns, timezone, reads_all=parquet.parent == folder):
            return events
    name, column = (identifier(events.columns[ours]) for ours in ("event_name", "event_at"))
    rows = f"read_parquet({file_literal(parquet)}, hive_partitioning = false)"
    at = f"{column}::timestamptz"
    in_utc = f"timezone('UTC', {at})"
    is_local = f"{at} = {at}::date::timestamptz"
    is_midnight = f"({is_local} or {in_utc} = {in_utc}::date)"
    with open_scratch(folder, timezone, parquet) as scratch, naming_damage(parquet):
        dated = scratch.run(f"""
            select name from (
                select {name}::varchar as name, {is_midnight} as is_midnight, epoch_us({at}) % 900000000 = 0 as is_round
                from {rows}
                where {name} is not null and isfinite({at})
            )
            group by name
            having bool_and(is_midnight)
                or count_if(is_midnight) >= greatest({_PILE}, count_if(is_round and not is_midnight))
        """)
        if not dated:
            return events
        # Midnight in UTC may stand for the day in either zone. The later end follows every exposure of both.
        day_end = f"""case
            when {is_local} then ({at}::date + 1)::timestamptz
            else greatest(({in_utc}::date + 1)::timestamptz, {at} + interval 24 hour)
        end"""
        names = ", ".join(literal(text) for (text,) in dated)
        moved = (
            f"if({name}::varchar in ({names}) and {is_midnight}, {day_end} - interval 1 microsecond, {at})"
        )
        scratch.write(f"select * replace ({moved} as {column}) from {rows}", folder / _MOVED)
    if parquet.parent == folder:
        parquet.unlink()
    return replace(events, parquet=_MOVED)


def _may_hold_dates(parquet: Path, columns: dict[str, str], timezone: str, reads_all: bool) -> bool:
    """A quick look that spares most files the query. Every zone's midnight is round: on a quarter of an hour.

    Dates are the earliest times of their day, so of a user's file only the row groups that start or end on a
    quarter are read. The build refuses any name of nothing but dates that this misses.
    """
    name, time = columns["event_name"], columns["event_at"]
    rounds, midnights = Counter[object](), Counter[object]()
    with pq.ParquetFile(parquet) as file:
        position = [column.path for column in file.schema].index(time)
        quarter = 900 * _PER_SECOND[file.schema_arrow.field(time).type.unit]
        for group in range(file.num_row_groups):
            span = file.metadata.row_group(group).column(position).statistics
            has_span = span and span.has_min_max and span.physical_type == "INT64"
            if not reads_all and has_span and span.min_raw % quarter and span.max_raw % quarter:
                continue
            names, times = file.read_row_group(group, [name, time], use_threads=False).columns
            times = times.cast(pa.timestamp(times.type.unit))
            is_timed = pc.not_equal(times, pc.floor_temporal(times, 15, "minute"))
            if len(names.filter(is_timed).unique()) < len(names.unique()):
                return True
            is_midnight = pc.is_in(times.cast(pa.time64("us"), safe=False), _midnight_clocks(timezone))
            rounds.update(_count(names.filter(pc.invert(is_timed))))
            midnights.update(_count(names.filter(is_midnight)))
    return any(count >= max(_PILE, rounds[each] / 2) for each, count in midnights.items())


@cache
def _midnight_clocks(timezone: str) -> pa.Array:
    """The times of day in UTC at which the date may change, there or in the zone."""
    zone = ZoneInfo(timezone)
    days = [datetime(year, month, 1, tzinfo=zone) for year in range(1995, 2050) for month in (1, 7)]
    return pa.array([*{day.astimezone(UTC).time() for day in days}, datetime.min.time()])


def _count(names: pa.ChunkedArray) -> dict[object, int]:
    return {row["values"]: row["counts"] for row in names.value_counts().to_pylist()}
