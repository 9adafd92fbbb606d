"""Copying the result tables out of the warehouse, as one DuckDB file and as Parquet files."""

from pathlib import Path
from typing import Any

import pyarrow as pa
from dbt_common.invocation import get_invocation_id
from filelock import FileLock

from liftwell.catalog import result_tables
from liftwell.publishing.generations import new_generation
from liftwell.sql import identifier, literal
from liftwell.workspace import Workspace

DATABASE_FILE = "liftwell.duckdb"
# DuckDB 2's default format cannot be opened by the older clients that BI tools ship.
STORAGE_VERSION = "v1.0.0"


def publish_if_whole(workspace: Workspace, session: Any, tables: list[dict[str, Any]]) -> pa.Table:
    """Publish, if `tables` (the rows of published_tables) come from this very run and allow it."""
    build_id = get_invocation_id()
    is_whole = bool(tables) and tables[0]["may_publish"] and tables[0]["build_id"] == build_id
    if is_whole:
        workspace.results.mkdir(exist_ok=True)
        with FileLock(workspace.results / ".lock"), new_generation(workspace.results, build_id) as folder:
            _write_tables(session, _queries(workspace, tables), folder)
    return pa.table({"build_id": [build_id], "is_published": [is_whole]})


def _queries(workspace: Workspace, tables: list[dict[str, Any]]) -> dict[str, str]:
    """Every table of the catalog is published; those of an unused feature are empty."""
    as_of = literal(str(tables[0]["as_of"])) if tables[0]["as_of"] else "null"
    stamp = f"{literal(tables[0]['build_id'])} as build_id, cast({as_of} as timestamp) as as_of"
    sources = {}
    for name, table in result_tables().items():
        nulls = (f"cast(null as {column.data_type}) as {identifier(column.name)}" for column in table.columns)
        sources[name] = f"(select {', '.join(nulls)} where false)"
    for row in tables:
        if workspace.settings.publish_visitors or not row["holds_ids"]:
            sources[row["name"]] = row["relation"]
    return {name: f"select *, {stamp} from {source}" for name, source in sources.items()}


def _write_tables(session: Any, queries: dict[str, str], folder: Path) -> None:
    options = f"storage_version {literal(STORAGE_VERSION)}"
    session.execute(f"attach {literal(str(folder / DATABASE_FILE))} as liftwell_published ({options})")
    try:
        for name, query in queries.items():
            session.execute(f"create table liftwell_published.main.{name} as {query}")
            parquet = literal(str(folder / f"{name}.parquet"))
            session.execute(f"copy liftwell_published.main.{name} to {parquet}")
        session.execute("checkpoint liftwell_published")
    finally:
        session.execute("detach liftwell_published")
