"""Tables that already have the shape of a contract."""

from pathlib import Path
from urllib.parse import unquote

from liftwell.definitions.feeds import PlainFeed
from liftwell.feeds import tables
from liftwell.feeds.contracts import CONTRACTS, ColumnType
from liftwell.feeds.fitting_parquet import use_in_place
from liftwell.feeds.names import unused_name
from liftwell.feeds.scratch import open_scratch, select_list
from liftwell.feeds.sources import Converted, Source, find_files
from liftwell.feeds.tables import Column, Table
from liftwell.sql import literal

_READERS = {
    "varchar": tables.as_text,
    "timestamp": tables.as_time,
    "date": tables.as_date,
    "double": tables.as_number,
    "boolean": tables.as_flag,
}


def find_sources(feed: PlainFeed, root: Path) -> list[Source]:
    assert feed.path is not None
    return [Source(path) for path in find_files(root, feed.path, tables.SUFFIXES)]


def convert(source: Source, feed: PlainFeed, timezone: str, folder: Path) -> list[Converted]:
    types = CONTRACTS[feed.type].types
    if tables.is_parquet(source.path) and (fitting := use_in_place(source.path, feed, timezone)):
        return [fitting]
    with open_scratch(folder, timezone, source.path) as scratch:
        expected = ({name: name for name in types} | feed.columns).values()
        table = tables.read_table(scratch, source.path, feed, expected)
        typed = {
            ours: _typed(table, column, ours, types.get(ours))
            for ours, column in _choose(table, feed).items()
        }
        query = f"select {select_list(typed)} from {table.relation}"
        rows = scratch.write(query, folder / "table.parquet")
    columns = {name: name for name in typed}
    return [Converted(feed.type, "table.parquet", columns, rows, table.left_out, table.currencies)]


def _choose(table: Table, feed: PlainFeed) -> dict[str, Column]:
    """Return the contract's columns, then the others, by the names that they will have."""
    contract = CONTRACTS[feed.type]
    partitions = dict(part.split("=", 1) for part in table.path.parent.parts if "=" in part)
    chosen = {name: Column(name, literal(value)) for name, value in feed.constants.items()}
    for ours in contract.types | feed.columns:
        theirs = feed.columns.get(ours, ours)
        if ours in chosen:
            continue
        if column := table.find(theirs):
            chosen[ours] = column
        elif theirs in partitions:
            chosen[ours] = Column(theirs, literal(unquote(partitions[theirs])))
        elif ours == theirs == "date" and (column := table.find(feed.columns.get("sold_at", "sold_at"))):
            chosen[ours] = column
        elif ours in feed.columns:
            table.require(theirs)
        elif ours in contract.required:
            table.require(
                ours, f"Name yours with `columns: {{{ours}: ...}}`, or give a value in `constants`."
            )
    for column in table.columns:
        is_unnamed_and_empty = not column.name and not table.has(f"{column.sql} is not null")
        if column not in chosen.values() and not is_unnamed_and_empty:
            chosen[unused_name(column.name, [*chosen, *contract.types])] = column
    return chosen


def _typed(table: Table, column: Column, name: str, kind: ColumnType | None) -> str:
    if kind is None:
        return tables.as_found(table, column)
    if name == "event_at":
        return tables.as_event_time(table, column)
    if name == "value":
        return tables.as_amount(table, column)
    # A store may well be called NA.
    is_id = name.endswith("_id") and name != "store_id"
    return (tables.as_id if is_id else _READERS[kind])(table, column)
