"""Reading a workspace's published tables."""

from pathlib import Path
from typing import Any

import duckdb

from liftwell.errors import InputError

DATABASE_FILE = "liftwell.duckdb"


def open_results(root: Path) -> duckdb.DuckDBPyConnection:
    """Return a read-only connection to the last published build."""
    path = (root / "results" / DATABASE_FILE).resolve()
    if not path.exists():
        raise InputError(f"{root} has no published results yet. Run `liftwell build` first")
    try:
        return duckdb.connect(str(path), read_only=True)
    except duckdb.IOException as error:
        raise InputError(
            f"{error}\nOther programs must open it read-only. `liftwell build` makes a new one"
        ) from None


def query_results(root: Path, sql: str, parameters: list[Any] | None = None) -> list[dict[str, Any]]:
    with open_results(root) as results:
        cursor = results.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
