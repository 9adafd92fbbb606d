"""Stand-ins for the Parquet files that Spark cannot read, by their types or by their names."""

import glob
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from liftwell.feeds.staging import StagedFile
from liftwell.sql import identifier

_READABLE = {
    "TIMESTAMP_NS": "TIMESTAMP",
    "TIMESTAMPTZ_NS": "TIMESTAMPTZ",
    **dict.fromkeys(["TIME", "TIME_NS", "TIME WITH TIME ZONE", "INTERVAL", "UUID"], "VARCHAR"),
}
# A type, alone or inside a list, map or struct. The name of a struct's field is followed by a space or a quote.
_UNREADABLE = re.compile(rf"\b({'|'.join(_READABLE)})(?=[\[,)]|$)")


def readable_by_spark(file: StagedFile, stand_in: Path, session: Any) -> StagedFile:
    """Return the file itself where Spark can read it. Otherwise make `stand_in` a copy or a link, and return that."""
    rows = session.read_parquet(glob.escape(file.parquet), hive_partitioning=False)
    casts = [
        f"cast({name} as {_UNREADABLE.sub(lambda found: _READABLE[found[0]], type_)}) as {name}"
        for name, type_ in zip(map(identifier, rows.columns), map(str, rows.types), strict=True)
        if _UNREADABLE.search(type_)
    ]
    if casts:
        rows.select(f"* replace ({', '.join(casts)})").write_parquet(str(stand_in))
    # Spark takes a colon for the end of a URL's scheme, and passes over files with such names as its own notes.
    elif ":" in file.parquet or Path(file.parquet).name.startswith(("_", ".")):
        stand_in.symlink_to(file.parquet)
    else:
        return file
    return replace(file, parquet=str(stand_in))
