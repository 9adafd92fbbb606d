"""A private DuckDB database and folder in which one file is converted."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from liftwell.errors import InputError
from liftwell.sql import identifier, literal

THREADS = min(os.cpu_count() or 1, 8)
_MEGABYTES_PER_THREAD = 400  # past this, DuckDB spills to the scratch folder


@dataclass(frozen=True)
class Scratch:
    connection: duckdb.DuckDBPyConnection
    folder: Path

    @property
    def text(self) -> Path:
        """Where the user's file is copied to, as plain UTF-8."""
        return self.folder / "text"

    def run(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def write(self, query: str, parquet: Path) -> int:
        """Write a query's rows to a Parquet file, and return how many there are."""
        return self.run(f"copy ({query}) to {literal(str(parquet))} (format parquet)")[0][0]


@contextmanager
def open_scratch(parent: Path, timezone: str, reading: Path) -> Iterator[Scratch]:
    """Times that name no zone are in `timezone`. DuckDB's errors are reported against `reading`."""
    with TemporaryDirectory(dir=parent) as folder:
        settings: dict[str, Any] = {
            "threads": THREADS,
            "memory_limit": f"{_MEGABYTES_PER_THREAD * max(THREADS, 2)}MB",
            "temp_directory": folder,
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute(f"set TimeZone = {literal(timezone)}; set enable_progress_bar = false")
            try:
                yield Scratch(connection, Path(folder))
            except duckdb.Error as error:
                raise InputError(f"{reading}: {str(error).splitlines()[0]}") from None


def file_literal(path: Path | str) -> str:
    """Quote a path for DuckDB's readers, which would take brackets and stars in it as a pattern."""
    return literal(glob.escape(str(path)))


def select_list(expressions: dict[str, str]) -> str:
    return ", ".join(f"{sql} as {identifier(name)}" for name, sql in expressions.items())


def rename(sql: str, names: dict[str, str], otherwise: str | None = None) -> str:
    """SQL for the new name of a value that is among `names`."""
    branches = " ".join(f"when {literal(old)} then {literal(new)}" for old, new in names.items())
    return f"case {sql} {branches} else {otherwise or sql} end" if names else otherwise or sql
