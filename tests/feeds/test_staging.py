import duckdb
from pydantic import TypeAdapter

from liftwell.definitions.feeds import Feed
from liftwell.feeds.staging import stage_feeds


def test_a_file_is_converted_once(tmp_path):
    (tmp_path / "e.csv").write_text("user,event_at,event_name\n007,2025-03-01 10:00:00,buy\n")
    feed = TypeAdapter(Feed).validate_python(
        {"type": "events", "path": "*.csv", "columns": {"visitor_id": "user"}}
    )
    read = []
    for _ in range(2):
        (staged,) = stage_feeds([feed], tmp_path, tmp_path / "cache", "UTC", read.append)
    assert read == ["Reading e.csv"]
    assert duckdb.read_parquet(staged.parquet).select("visitor_id").fetchall() == [("007",)]
