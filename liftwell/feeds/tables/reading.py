"""Opening a file of any supported format as a `Table`."""

import io
import json
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from liftwell.definitions.feeds import FileSettings
from liftwell.errors import InputError
from liftwell.feeds.names import fold
from liftwell.feeds.scratch import Scratch, file_literal
from liftwell.feeds.streams import format_suffix, open_bytes, undecodable
from liftwell.feeds.tables.delimited import Delimited, find_layout
from liftwell.feeds.tables.headers import MAX_COLUMNS
from liftwell.feeds.tables.table import Column, Table, json_pointer, matches
from liftwell.sql import identifier

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".parquet", *JSON_SUFFIXES, *_WORKBOOKS)


def is_parquet(path: Path) -> bool:
    if path.suffix.lower() == ".parquet":
        return True
    with path.open("rb") as file:  # warehouses export it without a suffix, too
        return file.read(5) == b"PAR1\x15"


def read_table(
    scratch: Scratch, path: Path, settings: FileSettings, expected: Collection[str], keep_others: bool = True
) -> Table:
    """Read a file. The `expected` column names tell the header from titles, and the right sheet from notes.

    Without `keep_others`, only columns whose names start like an expected one are loaded.
    """
    if is_parquet(path):
        return _read_parquet(scratch, path, settings)
    kept = None if keep_others else tuple(fold(name.split(".")[0]) for name in expected)
    if format_suffix(path) in _WORKBOOKS:
        from liftwell.feeds.tables.workbooks import export_sheet

        return _read_delimited(scratch, export_sheet(path, scratch.text, settings, expected), settings, kept)
    text = copy_as_utf8(scratch, path, settings)
    if format_suffix(path) in JSON_SUFFIXES:
        return _read_json(scratch, path, text, settings, kept)
    return _read_delimited(scratch, find_layout(path, text, settings, expected), settings, kept)


def copy_as_utf8(scratch: Scratch, path: Path, settings: FileSettings) -> Path:
    encoding = settings.encoding or "utf-8"
    with open_bytes(path) as stream, scratch.text.open("w", encoding="utf-8", newline="") as file:
        try:
            text = io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding)
            shutil.copyfileobj(text, file, 1 << 20)
        except UnicodeError as error:
            raise undecodable(path, encoding, error) from None
    return scratch.text


def _read_parquet(scratch: Scratch, path: Path, settings: FileSettings) -> Table:
    file = file_literal(path)
    reader = f"read_parquet({file}, hive_partitioning = false, file_row_number = true)"
    scratch.run(f"create view raw as select * rename (file_row_number as file_row) from {reader}")
    # Spark and Hive store instants in a type that carries no zone.
    instants = {
        name for (name,) in scratch.run(f"select name from parquet_schema({file}) where type = 'INT96'")
    }
    columns = [
        Column(name, f"timezone('UTC', {identifier(name)})", "TIMESTAMP WITH TIME ZONE")
        if name in instants and kind.startswith("TIMESTAMP")
        else Column(name, identifier(name), kind)
        for name, kind, *_ in scratch.run("describe raw")[:-1]
    ]
    return Table(scratch, path, "raw", columns, settings, lambda row: f"{path}, row {row + 1}")


@contextmanager
def naming_malformed_json(path: Path, text: Path) -> Iterator[None]:
    """DuckDB's own message is a line off, so the faulty line is looked for again in the copy, `text`."""
    try:
        yield
    except duckdb.InvalidInputException as error:
        if "maximum_object_size" in str(error):
            raise InputError(f"{path}: a JSON record is longer than 16 MB, or is never closed") from None
        with text.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    json.loads(line.strip() or b"{}")
                except (ValueError, RecursionError):
                    if number == 1:  # then records may span lines
                        break
                    raise InputError(f"{path}, line {number}: this is not JSON: {line[:80]!r}") from None
        cause = re.sub(r'.* in file ".*?", ', "", str(error).splitlines()[0])
        raise InputError(f"{path}: the JSON cannot be read, {cause}") from None


def _read_json(
    scratch: Scratch, path: Path, text: Path, settings: FileSettings, kept: tuple[str, ...] | None
) -> Table:
    """Take the keys from every record, and every value as text."""
    records = f"read_json_objects({file_literal(text)}, format = 'auto', hive_partitioning = false)"
    with naming_malformed_json(path, text):
        found = scratch.run(f"select distinct unnest(json_keys(json)) from {records} order by all")
    keys = [key for (key,) in found]
    if not keys or len(keys) > MAX_COLUMNS:
        raise InputError(
            f"{path}: it must hold JSON objects, with 1 to {MAX_COLUMNS:,} different keys in all"
        )
    pointers = ", ".join(map(json_pointer, keys))
    cells = _cleaned(keys, "cells[{} + 1]", kept)
    extracted = f"select json_extract_string(json, [{pointers}]) as cells from {records}"
    scratch.run(f"create table raw as select {cells} from ({extracted})")
    table = Table(
        scratch, path, "records", _columns(keys, kept), settings, lambda row: f"{path}, record {row + 1}"
    )
    _keep_filled_rows(table)
    return table


def _read_delimited(
    scratch: Scratch, layout: Delimited, settings: FileSettings, kept: tuple[str, ...] | None
) -> Table:
    names = layout.header.names
    layout.load(scratch, f"create table raw as select {_cleaned(names, 'c{}', kept)} from {{file}}")
    table = Table(scratch, layout.path, "records", _columns(names, kept), settings, layout.place)
    table.point_is_usual = layout.separator == ","
    if layout.header.rows_above:
        table.left_out["above_the_header"] = layout.header.rows_above
    _keep_filled_rows(table, _totals_row(table))
    return table


def _is_kept(name: str, kept: tuple[str, ...] | None) -> bool:
    return kept is None or fold(name).startswith(kept)


def _columns(names: list[str], kept: tuple[str, ...] | None) -> list[Column]:
    """Columns that were not kept stay listed, so that a mistyped name can be pointed to them."""
    return [
        Column(name, f"c{position}" if _is_kept(name, kept) else "null::varchar")
        for position, name in enumerate(names)
    ]


def _cleaned(names: list[str], cell: str, kept: tuple[str, ...] | None) -> str:
    """Spaces around a value mean nothing, and an accent is the same however it is composed."""
    positions = [position for position, name in enumerate(names) if _is_kept(name, kept)] or [0]
    return ", ".join(f"nullif(nfc_normalize(trim({cell.format(n)})), '') as c{n}" for n in positions)


def _first_value(table: Table) -> str:
    return f"coalesce({', '.join(column.sql for column in table.columns)})"


def _totals_row(table: Table) -> int | None:
    """Return the last row if it starts with the word Total, and no other row does."""
    first = _first_value(table)
    is_total = matches(first, r"(?i)(grand )?totals?:?")
    ((last, last_total, totals),) = table.scratch.run(
        f"select max(rowid), max(rowid) filter ({is_total}), count(*) filter ({is_total}) "
        f"from raw where {first} is not null"
    )
    return last if totals == 1 and last == last_total and last > 0 else None


def _keep_filled_rows(table: Table, totals_row: int | None = None) -> None:
    first = _first_value(table)
    ((empty,),) = table.scratch.run(f"select count(*) from raw where {first} is null")
    conditions = ["true"]
    if empty:
        table.left_out["empty_row"] = empty
        conditions.append(f"{first} is not null")
    if totals_row is not None:
        table.left_out["totals_row"] = 1
        conditions.append(f"rowid <> {totals_row}")
    table.scratch.run(
        f"create view records as select rowid as file_row, * from raw where {' and '.join(conditions)}"
    )
