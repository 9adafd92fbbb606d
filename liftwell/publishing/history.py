"""The record of published verdicts, which no build can make again.

A build writes the longer record as a draft named after its generation, before it publishes. A draft becomes
the record only if that generation is the published one, so a kill at any point loses no build and invents none.
"""

from pathlib import Path
from typing import Any

from liftwell.catalog import history_table
from liftwell.publishing.build import Build
from liftwell.publishing.generations import current_generation
from liftwell.stored import flush, read_stored_table, write_stored_table
from liftwell.workspace import Workspace

_IF_DAMAGED = "Restore it from a backup, or move it away to start a new one."


def history_path(root: Path) -> Path:
    return root / "verdict_history" / "verdicts.parquet"


def settle_history(workspace: Workspace) -> None:
    """Keep the draft of the published build, and drop those of builds that never published."""
    path = history_path(workspace.root)
    for draft in [*path.parent.glob("*.partial"), *path.parent.glob("*.draft")]:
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
        session.register("recorded_verdicts", read_stored_table(path, _IF_DAMAGED))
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
        write_stored_table(path.with_name(f"{generation}.draft"), record)
