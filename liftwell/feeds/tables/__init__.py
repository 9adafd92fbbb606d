"""Reading a table as people save it.

Text is read as text first. A column gets a type only after every one of its values has been checked.
"""

from liftwell.feeds.tables.numbers import as_amount, as_flag, as_found, as_number, is_flag
from liftwell.feeds.tables.reading import (
    JSON_SUFFIXES,
    SUFFIXES,
    copy_as_utf8,
    is_parquet,
    naming_malformed_json,
    read_table,
)
from liftwell.feeds.tables.table import Column, Table
from liftwell.feeds.tables.text import as_id, as_text
from liftwell.feeds.tables.times import as_date, as_event_time, as_time

__all__ = [
    "JSON_SUFFIXES",
    "SUFFIXES",
    "Column",
    "Table",
    "as_amount",
    "as_date",
    "as_event_time",
    "as_flag",
    "as_found",
    "as_id",
    "as_number",
    "as_text",
    "as_time",
    "copy_as_utf8",
    "is_flag",
    "is_parquet",
    "naming_malformed_json",
    "read_table",
]
