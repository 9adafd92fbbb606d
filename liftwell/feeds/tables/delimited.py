"""CSV and its relatives. DuckDB splits the rows, with nothing left for it to guess or skip."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NoReturn

import duckdb

from liftwell.definitions.feeds import FileSettings
from liftwell.errors import InputError
from liftwell.feeds.scratch import Scratch, file_literal
from liftwell.feeds.streams import MAX_LINE_BYTES
from liftwell.feeds.tables.headers import MAX_COLUMNS, Header, find_header
from liftwell.sql import literal

_SEPARATORS = (",", ";", "\t", "|", " ")
_NULLS = r"['', '\N', '\\N']"  # as PostgreSQL, MySQL and Snowflake export a null
_UNREADABLE = (duckdb.InvalidInputException, duckdb.NotImplementedException)
_OPEN_QUOTE = (
    "a quote is not closed (if quotes are plain text here, set `quoted: false`), "
    f"or the row is longer than {MAX_LINE_BYTES:,} bytes"
)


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
        """Run a statement on `{file}`, whose columns are c0, c1 and so on. Refuse a row that does not fit.

        DuckDB's table of rejected rows is not used: in a large file it misses some, and blanks others.
        """
        quote = literal('"' if self.quoted else "")
        columns = ", ".join(f"c{position}: 'varchar'" for position in range(len(self.header.names)))
        reader = f"""read_csv(
            {file_literal(self.text)}, auto_detect = false, header = false, hive_partitioning = false,
            skip = {self.header.row}, columns = {{{columns}}}, delim = {literal(self.separator)},
            quote = {quote}, escape = {quote}, new_line = '\\n', max_line_size = {MAX_LINE_BYTES},
            nullstr = {_NULLS}
        )"""
        statement = query.replace("{file}", reader)
        with suppress(*_UNREADABLE):
            scratch.run(statement)
            return
        self._even_out_empty_rows()
        try:
            scratch.run(statement)
        except _UNREADABLE as error:
            row = re.search(r"on Line: (\d+)", str(error))
            raise InputError(f"{self.path}, row {row[1] if row else '?'}: {_OPEN_QUOTE}") from None

    def _even_out_empty_rows(self) -> None:
        """Give rows of bare separators the header's width, and refuse any other row of the wrong width."""
        width, evened = len(self.header.names), self.text.with_name("evened")
        header = f"the {width} columns of the header in row {self.header.row}"
        number, taken = 0, list[str]()

        def lines() -> Iterator[str]:
            for line in _lines(self.path, self.text):
                taken.append(line)
                yield line

        def refuse(row: int, cause: str) -> NoReturn:
            raise InputError(f"{self.path}, row {row}: {cause}: {taken[0].strip()[:120]!r}")

        with evened.open("w", encoding="utf-8", newline="") as file:
            for number, cells in enumerate(_rows(lines(), self.separator, self.quoted), 1):
                if number <= self.header.row or not cells:
                    pass
                elif not any(map(str.strip, cells)):
                    taken[:] = [self.separator * (width - 1) + "\n"]
                elif len(cells) < width:
                    refuse(number, _OPEN_QUOTE if len(taken) > 1 else f"it has fewer than {header}")
                elif any(cells[width:]):
                    refuse(
                        number, f"it has more than {header} (a value with {self.separator!r} needs quotes)"
                    )
                file.writelines(taken)
                taken.clear()
        if taken:
            refuse(number + 1, _OPEN_QUOTE)
        evened.replace(self.text)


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
    """Split rows in Python, which is only for the top of a file and for a file that DuckDB refuses."""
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
