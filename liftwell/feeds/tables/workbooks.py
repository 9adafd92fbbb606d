"""Excel and OpenDocument workbooks, whose table is written out as CSV and then read like any other."""

import csv
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from liftwell.definitions.base import suggest
from liftwell.definitions.feeds import FileSettings
from liftwell.errors import InputError
from liftwell.feeds.streams import check_expansion
from liftwell.feeds.tables.delimited import Delimited
from liftwell.feeds.tables.headers import SEARCHED_ROWS, Header, find_header

_EXACT_DIGITS = 1e15  # a spreadsheet keeps 15 digits


def export_sheet(path: Path, text: Path, settings: FileSettings, expected: Collection[str]) -> Delimited:
    """Write the declared sheet, or the one that has most of the expected columns, to `text`."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(entry.file_size for entry in archive.infolist())
            check_expansion(path, path.stat().st_size, unpacked)
        with CalamineWorkbook.from_path(path) as workbook:
            sheet, header = _choose_sheet(path, workbook, settings, expected)
            rows = _cells(sheet, settings)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: this is not a workbook that can be read ({error})") from None
    with text.open("w", encoding="utf-8", newline="") as file:
        # Cells to the right of the header are notes, which belong to no column.
        csv.writer(file, lineterminator="\n").writerows(row[: len(header.names)] for row in rows)
    return Delimited(path, text, ",", True, header)


def _choose_sheet(
    path: Path, workbook: CalamineWorkbook, settings: FileSettings, expected: Collection[str]
) -> tuple[CalamineSheet, Header]:
    names = workbook.sheet_names
    if settings.sheet and settings.sheet not in names:
        raise InputError(f"{path}: there is no sheet '{settings.sheet}'. {suggest(settings.sheet, names)}")
    found = []
    for name in [settings.sheet] if settings.sheet else names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        top = _cells(sheet, settings, settings.header_row or SEARCHED_ROWS)
        if header := find_header(top, expected, settings.header_row):
            found.append((sheet, header))
    if not found:
        raise InputError(f"{path}: the workbook is empty")
    best = max(found, key=lambda pair: pair[1].rank)
    rivals = [sheet.name for sheet, header in found if header.matches == best[1].matches > 0]
    if len(rivals) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(map(repr, rivals))} all have these columns. "
            "Name one with `sheet` (--sheet)."
        )
    return best


def _cells(sheet: CalamineSheet, settings: FileSettings, rows: int | None = None) -> list[list[str]]:
    values = sheet.to_python(skip_empty_area=False, nrows=rows, preserve_errors=True)
    return [[_text(value, settings.decimal or ".") for value in row] for row in values]


def _text(value: Any, decimal: str) -> str:
    if isinstance(value, CellError):
        return value.value
    if not isinstance(value, float):
        return str(value).replace("\r\n", "\n").replace("\r", "\n")
    if abs(value) >= _EXACT_DIGITS:
        return f"{value:.16e}".replace(".", decimal)
    return str(int(value)) if value.is_integer() else repr(value).replace(".", decimal)
