"""The record of published verdicts, which no build can make again.

A build writes the longer record as a draft named after its generation, before it publishes. A draft becomes
the record only if that generation is the published one, so a kill at any point loses no build and invents none.
"""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from liftwell.catalog import history_table
from liftwell.errors import InputError
from liftwell.publishing.build import Build
from liftwell.publishing.generations import current_generation, flush
from liftwell.workspace import Workspace

FORMAT_VERSION = 1
_VERSION_KEY = b"liftwell_format_version"


def history_path(root: Path) -> Path:
    return root / "verdict_history" / "verdicts.parquet"


def settle_history(workspace: Workspace) -> None:
    """Keep the draft of the published build, and drop those of builds that never published."""
    path = history_path(workspace.root)
    for draft in path.parent.glob("*.draft"):
        if draft.stem == current_generation(workspace.results):
            draft.replace(path)
            flush(path.parent)
        else:
            draft.unlink()


def extend_history(workspace: Workspace, session: Any, build: Build, generation: str) -> None:
    """Fill the session's empty verdict_history from the record and from the result tables beside it."""
    path = history_path(workspace.root)
    columns = ", ".join(column.name for column in history_table().columns)
    if path.exists():
        session.register("recorded_verdicts", _read(path))
        session.execute("insert into verdict_history by name from recorded_verdicts")
    new_verdicts = Path(__file__).with_name("new_verdicts.sql").read_text(encoding="utf-8")
    [added] = session.execute(
        f"insert into verdict_history by name {new_verdicts}",
        {
            "started_at": build.started_at,
            "build_id": build.id,
            "as_of": build.as_of,
            "is_as_of_set": workspace.as_of is not None,
        },
    ).fetchone()
    if added:
        record = session.sql(f"select {columns} from verdict_history order by all").to_arrow_table()
        _write(record, path.with_name(f"{generation}.draft"))


def _read(path: Path) -> pa.Table:
    try:
        record = pq.ParquetFile(path, page_checksum_verification=True).read()
        version = int((record.schema.metadata or {}).get(_VERSION_KEY, b""))
    except (OSError, ValueError, pa.ArrowException):
        raise InputError(
            f"{path}: not a whole verdict history. Restore it from a backup, or move it away to start a new one."
        ) from None
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: written by a newer Liftwell. Upgrade Liftwell to use it.")
    return record


def _write(record: pa.Table, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    versioned = record.replace_schema_metadata({_VERSION_KEY: str(FORMAT_VERSION)})
    pq.write_table(versioned, path, write_page_checksum=True)
    flush(path)
    flush(path.parent)
