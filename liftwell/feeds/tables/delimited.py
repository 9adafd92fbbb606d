"""CSV and its relatives. DuckDB splits the rows, with nothing left for it to guess or skip."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from liftwell.definitions.feeds import FileSettings
from liftwell.errors import InputError
from liftwell.feeds.scratch import Scratch, file_literal
from liftwell.feeds.streams import MAX_LINE_BYTES
from liftwell.feeds.tables.headers import MAX_COLUMNS, Header, find_header
from liftwell.sql import literal

_SEPARATORS = (",", ";", "\t", "|", " ")
_NULLS = r"['', '\N', '\\N']"  # as PostgreSQL, MySQL and Snowflake export a null
_MAX_BAD_ROWS = 100_000


@dataclass(frozen=True)
class Delimited:
    """A UTF-8 copy of the user's file, and how it is laid out."""

    path: Path
    text: Path
    separator: str
    quoted: bool
    header: Header

    def place(self, file_row: int) -> str:
        """Count rows as a spreadsheet would, with the empty ones that DuckDB passes over."""
        rows = enumerate(_rows(_lines(self.path, self.text), self.separator, self.quoted), 1)
        is_one_column = len(self.header.names) == 1
        read = (
            number for number, cells in islice(rows, self.header.row, None) if is_one_column or len(cells) > 1
        )
        return f"{self.path}, row {next(islice(read, file_row, None), '?')}"

    def load(self, scratch: Scratch, query: str) -> None:
        """Run a statement on `{file}`, whose columns are c0, c1 and so on. Refuse a row that does not fit."""
        quote = literal('"' if self.quoted else "")
        columns = ", ".join(f"c{position}: 'varchar'" for position in range(len(self.header.names)))
        reader = f"""read_csv(
            {file_literal(self.text)}, auto_detect = false, header = false, hive_partitioning = false,
            skip = {self.header.row}, columns = {{{columns}}}, delim = {literal(self.separator)},
            quote = {quote}, escape = {quote}, new_line = '\\n', max_line_size = {MAX_LINE_BYTES},
            nullstr = {_NULLS}, store_rejects = true, rejects_limit = {_MAX_BAD_ROWS}
        )"""
        scratch.run(query.replace("{file}", reader))
        rejects = scratch.run("select line, error_type, csv_line from reject_errors order by line")
        for line, fault, text in rejects:
            if text.replace(self.separator, "").strip() or len(rejects) >= _MAX_BAD_ROWS:
                raise InputError(f"{self.path}, row {line}: {self._explain(fault)}: {text.strip()[:120]!r}")

    def _explain(self, fault: str) -> str:
        width = f"the {len(self.header.names)} columns of the header in row {self.header.row}"
        return {
            "MISSING COLUMNS": f"it has fewer than {width}",
            "TOO MANY COLUMNS": f"it has more than {width} (a value with {self.separator!r} needs quotes)",
            "UNQUOTED VALUE": "a quote is not closed (if quotes are plain text here, set `quoted: false`)",
            "LINE SIZE OVER MAXIMUM": f"it is longer than {MAX_LINE_BYTES:,} bytes, or a quote is not closed",
        }.get(fault, "it cannot be read")


def find_layout(path: Path, text: Path, settings: FileSettings, expected: Collection[str]) -> Delimited:
    """Choose the separator and the header row under which most of the expected columns appear."""
    layouts = []
    for separator in [settings.separator] if settings.separator else _SEPARATORS:
        rows = _rows(_lines(path, text), separator, settings.quoted)
        if header := find_header(rows, expected, settings.header_row):
            layouts.append(Delimited(path, text, separator, settings.quoted, header))
    if not layouts:
        raise InputError(
            f"{path}: there is no header row. The file is empty, or `header_row` names an empty one."
        )
    layout = max(layouts, key=lambda one: (one.header.matches, one.separator != " ", one.header.rank))
    if len(layout.header.names) > MAX_COLUMNS:
        raise InputError(f"{path}: a table may have at most {MAX_COLUMNS:,} columns")
    return _with_tabs(layout) if layout.separator == " " else layout


def _lines(path: Path, text: Path) -> Iterator[str]:
    with text.open(encoding="utf-8", newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), ""), 1):
            if len(line) > MAX_LINE_BYTES:
                raise InputError(f"{path}, row {number}: it is longer than {MAX_LINE_BYTES:,} bytes")
            yield line


def _rows(lines: Iterator[str], separator: str, quoted: bool) -> Iterator[list[str]]:
    """Split rows in Python, which is only for the top of a file and for finding a row to report."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    with suppress(csv.Error):  # a quote that is never closed, which the load reports
        yield from csv.reader(
            lines, delimiter=separator, skipinitialspace=True, quotechar='"' if quoted else None
        )


def _with_tabs(layout: Delimited) -> Delimited:
    """Rewrite columns that are lined up with runs of spaces."""
    value = re.compile(r'"[^"]*"(?!\S)|\S+' if layout.quoted else r"\S+")
    tabbed = layout.text.with_name("tabbed")
    with tabbed.open("w", encoding="utf-8", newline="") as file:
        file.writelines("\t".join(value.findall(line)) + "\n" for line in _lines(layout.path, layout.text))
    return replace(layout, text=tabbed, separator="\t")
