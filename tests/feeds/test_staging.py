import gzip
import os
from datetime import UTC, date, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pydantic import TypeAdapter, ValidationError

from liftwell.definitions.feeds import Feed, PlainFeed
from liftwell.errors import InputError
from liftwell.feeds.staging import stage_feeds
from tests.feeds.staged import Staged, pack

CSV = "visitor_id,event_at,event_name\nv1,2025-03-01 10:00:00,buy\n"
NOON = datetime(2025, 3, 1, 12)


def write_parquet(path, **changes):
    columns = {"Visitor ID": [1, 2], "event_at": [NOON, NOON], "event_name": ["a", "b"], "value": [1.5, None]}
    pq.write_table(pa.table(columns | changes), path)


def test_a_file_is_read_again_only_when_it_or_its_settings_change(tmp_path):
    file = tmp_path / "e.csv"
    file.write_text(CSV)
    feed = {"type": "events", "path": "*.csv"}
    assert Staged(tmp_path, **feed).read == ["Reading e.csv"]
    assert Staged(tmp_path, **feed).read == []
    before = file.stat()
    file.write_text(CSV.replace("v1", "v2"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Staged(tmp_path, **feed).column("visitor_id") == ["v2"]
    assert Staged(tmp_path, timezone="Asia/Tokyo", **feed).read == ["Reading e.csv"]
    assert len(list((tmp_path / ".cache").glob("*/"))) == 1


def test_a_damaged_conversion_is_redone(tmp_path):
    (tmp_path / "e.csv").write_text(CSV)
    Path(Staged(tmp_path, type="events", path="e.csv").files[0].parquet).write_bytes(b"PAR1")
    assert Staged(tmp_path, type="events", path="e.csv").column("visitor_id") == ["v1"]


def test_a_folder_gives_its_tables_in_any_packing_and_no_clutter(tmp_path):
    root = tmp_path / "it's [é] *"
    (root / "data" / "deep").mkdir(parents=True)
    (root / "data" / "a.csv").write_text(CSV)
    (root / "data" / "deep" / "b.tsv.gz").write_bytes(gzip.compress(CSV.replace(",", "\t").encode()))
    pack(root / "data" / "c.csv.zip", {"c.csv": CSV.encode()})
    for clutter in ("_SUCCESS", ".a.csv", "~$a.xlsx", "d.csv.part", "notes.md"):
        (root / "data" / clutter).write_text("x")
    assert Staged(root, type="events", path="data").column("event_name") == ["buy"] * 3
    with pytest.raises(InputError, match="no files"):
        Staged(root, type="events", path="data/*.parquet")


def test_a_file_in_two_feeds_is_refused(tmp_path):
    (tmp_path / "e.csv").write_text(CSV)
    feeds = [PlainFeed(type="events", path=path) for path in ("e.csv", "*.csv")]
    with pytest.raises(InputError, match="count twice"):
        stage_feeds(feeds, tmp_path, tmp_path / "cache", "UTC", print)


def test_parquet_that_fits_is_not_copied(tmp_path):
    write_parquet(tmp_path / "e.parquet", pageType=["x", "y"])
    (file,) = Staged(tmp_path, type="events", path="e.parquet").files
    assert (file.parquet, file.rows) == (str(tmp_path / "e.parquet"), 2)
    assert (file.columns["visitor_id"], file.columns["page_type"]) == ("Visitor ID", "pageType")


def test_parquet_with_float_ids_nan_or_local_times_is_converted(tmp_path):
    nan = float("nan")
    write_parquet(tmp_path / "e.parquet", **{"Visitor ID": [1.0, nan], "value": [nan, 2.0]})
    staged = Staged(tmp_path, timezone="Asia/Tokyo", type="events", path="e.parquet")
    three = datetime(2025, 3, 1, 3, tzinfo=UTC)
    assert staged.rows("select visitor_id, event_at, value from events") == [
        ("1", three, None),
        (None, three, 2),
    ]


def test_parquet_ids_that_have_lost_digits_are_refused(tmp_path):
    write_parquet(tmp_path / "e.parquet", **{"Visitor ID": [1.0, 2.0**60]})
    with pytest.raises(InputError, match=r"row 2, column 'Visitor ID'.*lost digits"):
        Staged(tmp_path, type="events", path="e.parquet")


def test_an_infinite_amount_is_kept_and_an_infinite_turnover_is_a_gap(tmp_path):
    write_parquet(tmp_path / "e.parquet", value=[1.0, float("inf")])
    assert Staged(tmp_path, type="events", path="e.parquet").column("value") == [1, float("inf")]
    (tmp_path / "s.csv").write_text("store_id,date,turnover\ns,2025-03-01,inf\ns,2025-03-02,5\n")
    staged = Staged(tmp_path, type="store_sales", path="s.csv")
    assert staged.rows("select turnover from store_sales") == [(None,), (5,)]


def test_a_column_does_not_hide_the_one_that_tells_files_apart(tmp_path):
    write_parquet(tmp_path / "e.parquet", File_Index=[7, 8])
    staged = Staged(tmp_path, type="events", path="e.parquet")
    assert staged.column("file_index_2") == [7, 8]
    assert "file_index" not in map(str.lower, pq.read_schema(staged.files[0].parquet).names)


def test_half_a_file_is_refused(tmp_path):
    write_parquet(tmp_path / "e.parquet")
    (tmp_path / "e.csv.gz").write_bytes(gzip.compress(CSV.encode()))
    for name in ("e.parquet", "e.csv.gz"):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-12])
        with pytest.raises(InputError, match=f"{name}: .*damaged or cut short"):
            Staged(tmp_path, type="events", path=name)


def test_columns_come_from_constants_partitions_and_nested_values(tmp_path):
    (tmp_path / "event_name=buy").mkdir()
    (tmp_path / "event_name=buy" / "e.jsonl").write_text(
        '{"user": 7, "event_at": 1740830400, "order": {"total": 5}}'
    )
    columns = {"visitor_id": "user", "value": "order.total"}
    staged = Staged(tmp_path, type="events", path="*/e.jsonl", columns=columns, constants={"shop": "north"})
    assert staged.rows("select visitor_id, event_name, value, shop from events") == [("7", "buy", 5, "north")]


def test_a_receipt_belongs_to_its_local_day(tmp_path):
    (tmp_path / "s.csv").write_text("store_id,sold_at,turnover\nNA,2025-03-01T23:30:00Z,5\n")
    staged = Staged(tmp_path, timezone="Europe/Berlin", type="store_sales", path="s.csv")
    assert staged.rows("select store_id, date from store_sales") == [("NA", date(2025, 3, 2))]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"type": "events"}, "either `path` or `model`"),
        ({"type": "events", "path": "x", "columns": {"user": "visitor_id"}}, "write `visitor_id: user`"),
        ({"type": "events", "path": "x", "columns": {"vlaue": "amount"}}, "Did you mean 'value'"),
        ({"type": "events", "path": "x", "encoding": "klingon"}, "not an encoding"),
        ({"type": "adobe", "path": "x", "exposure": {"column": "evar5"}}, "where the experiment's name is"),
        ({"type": "adobe", "path": "x", "exposure": {"column": "evar5", "pattern": "("}}, "not a regular"),
    ],
)
def test_settings_are_checked(settings, message):
    with pytest.raises(ValidationError, match=message):
        TypeAdapter(Feed).validate_python(settings)
