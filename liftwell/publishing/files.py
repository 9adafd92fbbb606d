"""Writing the published tables as one DuckDB file and as Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from liftwell.catalog import Column, Table
from liftwell.publishing.build import Build
from liftwell.results import DATABASE_FILE
from liftwell.sql import identifier, literal

# DuckDB 2's default format cannot be opened by the older clients that BI tools ship.
STORAGE_VERSION = "v1.0.0"


@contextmanager
def new_database(warehouse: Any, folder: Path) -> Iterator[Any]:
    """Yield a session whose tables go to a new file, in one transaction: a commit for each is far slower."""
    path = literal(str(folder / DATABASE_FILE))
    # A file that is cut short is never published, so it needs no write-ahead log.
    options = f"storage_version {literal(STORAGE_VERSION)}, recovery_mode no_wal_writes"
    warehouse.execute(f"attach {path} as liftwell_published ({options})")
    try:
        with warehouse.cursor() as session:
            session.execute("use liftwell_published; begin")
            yield session
            session.execute("commit; checkpoint liftwell_published")
    finally:
        warehouse.execute("detach liftwell_published")


def create_table(session: Any, table: Table, source: str | None, build: Build) -> None:
    """Copy a relation of the warehouse, with its descriptions. Without one, the table is empty."""
    if source is None:
        columns = ", ".join(
            f"{identifier(column.name)} {column.published_type}" for column in table.stamped().columns
        )
        definition = f"({columns})"
    else:
        definition = f"as select {', '.join(map(_flat, table.columns))}, {_stamp(build)} from {source}"
    comments = [
        f"comment on column {table.name}.{identifier(column.name)} is {literal(column.description)}"
        for column in table.stamped().columns
    ]
    comments.append(f"comment on table {table.name} is {literal(table.description)}")
    session.execute("; ".join([f"create table {table.name} {definition}", *comments]))


def stamp_table(session: Any, table: Table, build: Build) -> None:
    """For a table that was filled after it was made."""
    session.execute(f"update {table.name} set build_id = ?, as_of = ?", [build.id, build.as_of])


def export_parquet(session: Any, table: Table, folder: Path) -> None:
    session.execute(f"copy {table.name} to {literal(str(folder / f'{table.name}.parquet'))}")


def _stamp(build: Build) -> str:
    as_of = literal(str(build.as_of)) if build.as_of else "null"
    return f"{literal(build.id)} as build_id, cast({as_of} as timestamp) as as_of"


def _flat(column: Column) -> str:
    name = identifier(column.name)
    if column.published_type == "double":  # a sum can overflow, and BI tools stumble on infinity
        return f"case when isfinite({name}) then cast({name} as double) end as {name}"
    return f"cast({f'to_json({name})' if column.is_list else name} as {column.published_type}) as {name}"
