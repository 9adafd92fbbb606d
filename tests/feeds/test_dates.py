"""An order that has only a date follows an exposure on that date, however it arrives."""

from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import csv

from tests.feeds.staged import Staged

# The clocks in Berlin went forward that day, which so ended at 22:00 UTC.
END_IN_BERLIN = datetime(2025, 3, 30, 21, 59, 59, 999_999, tzinfo=UTC)
END_IN_UTC = END_IN_BERLIN.replace(hour=23)


def times(folder, rows, timezone="UTC"):
    lines = "".join(f"v,{name},{at}\n" for name, at in rows)
    (folder / "e.csv").write_text(f"visitor_id,event_name,event_at\n{lines}")
    return Staged(folder, timezone, type="events", path="e.csv").column("event_at")


@pytest.mark.parametrize(
    "day",
    ["2025-03-30", "30/03/2025", "20250330", "45746", "2025-03-30 00:00:00", "2025-03-30T00:00:00+01:00"],
)
def test_a_local_midnight_in_text(tmp_path, day):
    assert times(tmp_path, [("buy", day)], "Europe/Berlin") == [END_IN_BERLIN]


@pytest.mark.parametrize(
    ("timezone", "end"),
    [("Asia/Tokyo", END_IN_UTC), ("America/New_York", END_IN_UTC.replace(day=31, hour=3))],
)
def test_midnight_in_utc_follows_that_day_in_both_zones(tmp_path, timezone, end):
    assert times(tmp_path, [("buy", "2025-03-30T00:00:00Z")], timezone) == [end]


def test_each_event_name_is_judged_apart(tmp_path):
    rows = [("buy", "2025-03-30"), ("view", "2025-03-30 00:00:00"), ("view", "2025-03-30 10:00:00")]
    assert [time.hour for time in times(tmp_path, rows)] == [23, 0, 10]


@pytest.mark.parametrize("day", ["2025-03-30", "30.03.2025", "20250330", "45746"])
def test_a_date_among_times_of_the_same_name(tmp_path, day):
    rows = [("buy", at) for at in (day, "2025-03-30 00:00:00Z", "1743292800", "45746.5")]
    hours = [time.hour for time in times(tmp_path, rows, "Europe/Berlin")]
    assert hours == [END_IN_BERLIN.hour, 0, 0, 10]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize(
    ("step", "midnights", "moved"),
    [(timedelta(seconds=77), 3, 3), (timedelta(seconds=77), 2, 0), (timedelta(hours=1), 5, 0)],
)
def test_midnights_among_times_are_dates_where_they_pile_up(tmp_path, suffix, step, midnights, moved):
    start = datetime(2025, 3, 30, tzinfo=UTC)
    at = [start] * midnights + [start + step * (1 + row % 23) for row in range(100)]
    table = pa.table({"visitor_id": range(len(at)), "event_name": ["buy"] * len(at), "event_at": at})
    {"csv": csv.write_csv, "parquet": pq.write_table}[suffix](table, tmp_path / f"e.{suffix}")
    found = Staged(tmp_path, type="events", path=f"e.{suffix}").column("event_at")
    assert found == [END_IN_UTC] * moved + at[moved:]


@pytest.mark.parametrize(
    "day",
    [
        pa.array([date(2025, 3, 30)] * 2),
        pa.array([datetime(2025, 3, 30)] * 2, pa.timestamp("ns")),
        pa.array([datetime(2025, 3, 30)] * 2, pa.timestamp("ms", "UTC")),
    ],
)
def test_parquet(tmp_path, day):
    table = pa.table({"visitor_id": [1, 2], "Event Name": ["buy", "buy"], "eventAt": day})
    pq.write_table(table, tmp_path / "e.parquet")
    assert Staged(tmp_path, type="events", path="e.parquet").column("event_at") == [END_IN_UTC] * 2


def test_local_midnights_pile_up_across_a_change_of_clocks(tmp_path):
    rows = [("buy", f"2025-03-{day} 00:00:00") for day in (29, 30, 31)] + [("buy", "2025-03-30 10:01:00")]
    assert [time.hour for time in times(tmp_path, rows, "Europe/Berlin")] == [22, 21, 21, 8]


def test_parquet_as_spark_writes_it(tmp_path):
    table = pa.table({"visitor_id": [1], "event_name": ["buy"], "event_at": [datetime(2025, 3, 30)]})
    pq.write_table(table, tmp_path / "e.parquet", use_deprecated_int96_timestamps=True)
    assert Staged(tmp_path, type="events", path="e.parquet").column("event_at") == [END_IN_UTC]


def test_orders_after_many_timed_events_in_parquet(tmp_path):
    rows = {"event_name": ["view"] * 9 + ["buy"], "event_at": [datetime(2025, 3, 30, 1, 2)] * 9}
    rows["event_at"].append(datetime(2025, 3, 30))
    pq.write_table(pa.table(rows | {"visitor_id": range(10)}), tmp_path / "e.parquet", row_group_size=3)
    found = Staged(tmp_path, type="events", path="e.parquet").column("event_at")
    assert found == [datetime(2025, 3, 30, 1, 2, tzinfo=UTC)] * 9 + [END_IN_UTC]


def test_orders_that_were_imported_into_segment(tmp_path):
    (tmp_path / "order_completed.csv").write_text("id,user_id,timestamp\nm1,u1,2025-03-30 00:00:00\n")
    assert Staged(tmp_path, type="segment", path=".").column("event_at") == [END_IN_UTC]
