"""Copies of the Parquet files whose types Spark cannot read."""

import glob
from dataclasses import replace
from pathlib import Path
from typing import Any

from liftwell.feeds.staging import StagedFile
from liftwell.sql import identifier

_READABLE = {
    "TIMESTAMP_NS": "cast({} as timestamp)",
    "TIMESTAMPTZ_NS": "cast({} as timestamptz)",
    "TIME": "cast({} as string)",
    "TIME_NS": "cast({} as string)",
    "UUID": "cast({} as string)",
}


def readable_by_spark(file: StagedFile, copy: Path, session: Any) -> StagedFile:
    """Return the file itself where Spark can read it. Otherwise write it to `copy`, and return that."""
    rows = session.read_parquet(glob.escape(file.parquet), hive_partitioning=False)
    casts = [
        f"{_READABLE[type_].format(identifier(name))} as {identifier(name)}"
        for name, type_ in zip(rows.columns, map(str, rows.types), strict=True)
        if type_ in _READABLE
    ]
    # Spark takes files with such names for its own notes, and passes over them.
    if not casts and not Path(file.parquet).name.startswith(("_", ".")):
        return file
    rows.select(f"* replace ({', '.join(casts)})" if casts else "*").write_parquet(str(copy))
    return replace(file, parquet=str(copy))
