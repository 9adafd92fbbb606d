"""Publishing given rows without dbt, which takes a fraction of a build's time."""

import uuid
from datetime import UTC, datetime

import duckdb
import pyarrow as pa
import yaml

from liftwell.catalog import result_tables, visitor_tables
from liftwell.publishing.build import Build
from liftwell.publishing.publish import publish
from liftwell.workspace import load_workspace


def now():
    return datetime.now(UTC).replace(tzinfo=None)


def publish_rows(root, tables, *, day=10, started_at=None, **settings):
    """`tables` maps names to rows, and a column that no row has is null. The data reaches `day` of March."""
    root.mkdir(exist_ok=True)
    (root / "liftwell.yml").write_text(yaml.safe_dump(settings))
    build = Build(str(uuid.uuid4()), started_at or now(), datetime(2025, 3, day))
    with duckdb.connect() as warehouse:
        for name, rows in tables.items():
            columns = (result_tables() | visitor_tables())[name].columns
            typed = ", ".join(f'"{column.name}" {column.data_type}' for column in columns)
            given = dict.fromkeys(key for row in rows for key in row)
            warehouse.execute(f"create table {name} ({typed})")
            warehouse.register("given", pa.table({key: [row.get(key) for row in rows] for key in given}))
            warehouse.execute(f"insert into {name} by name from given")
        publish(load_workspace(root), warehouse, build, {name: f"memory.main.{name}" for name in tables})
    return build


def one_test(verdict="running", visitors=100, variant="B", lift=0.05):
    keys = {"experiment": "checkout", "metric": "conversion", "visitors": visitors}
    return {
        "experiments": [
            {"experiment": "checkout", "decision": "ship" if verdict == "better" else "keep_running"}
        ],
        "experiment_results": [
            keys | {"variant": "A", "is_control": True},
            keys | {"variant": variant, "is_control": False, "verdict": verdict, "lift": lift},
        ],
    }


VISITORS = {
    "visitor_cells": [{"experiment": "checkout", "visitor_id": "visitor-8841", "levels": ["red", 'a "b"']}],
}
