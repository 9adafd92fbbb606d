"""Publishing a bandit's next weights: first to its log, then to the file that a flag service reads."""

from datetime import UTC, datetime
from typing import Any

import pyarrow.parquet as pq
from pydantic import BaseModel

from liftwell.bandits.log import Entry, Log, Split, log_path, read_entries
from liftwell.bandits.schedule import DIGITS, next_start, present, schedule, served
from liftwell.stored import Stored, write_stored
from liftwell.workspace import Workspace

FLAG_FILE = "allocations.json"


class Flag(BaseModel):
    segment: str | None
    ends_at: datetime | None
    schedule: list[Split]


class Flags(Stored):
    experiments: dict[str, Flag]


def publish_weights(workspace: Workspace) -> None:
    """Log and serve the weights in the `allocations` table. Call it only once that table is published."""
    bandits = [name for name, experiment in workspace.experiments.items() if experiment.bandit]
    if not bandits:
        (workspace.results / FLAG_FILE).unlink(missing_ok=True)
        return
    rows = pq.read_table(workspace.results / "allocations.parquet").to_pylist()
    for name in bandits:
        _log(workspace, name, [row for row in rows if row["experiment"] == name])
    write_stored(
        workspace.results / FLAG_FILE, Flags(experiments={name: _flag(workspace, name) for name in bandits})
    )


def _log(workspace: Workspace, name: str, rows: list[dict[str, Any]]) -> None:
    if not rows or any(row["reason"] == "withheld" for row in rows):
        return
    weights: dict[str | None, dict[str, float]] = {}
    for row in rows:
        weights.setdefault(row["segment"], {})[row["variant"]] = round(row["weight"], DIGITS)
    entry = Entry(
        starts_at=next_start(workspace),
        weights=weights.pop(None),
        segments={str(segment): split for segment, split in weights.items()},
        is_replay=workspace.as_of is not None,
    )
    entries = read_entries(workspace.root, name)
    if _is_while_enrolling(workspace, name, entry) and _adds_to(entries, entry):
        write_stored(log_path(workspace.root, name), Log(entries=[*entries, entry]))


def _is_while_enrolling(workspace: Workspace, name: str, entry: Entry) -> bool:
    end, planned = workspace.experiments[name].end, schedule(workspace, name)[0]
    has_ended = end is not None and entry.starts_at >= workspace.utc(end).replace(tzinfo=UTC)
    return planned.starts_at < entry.starts_at and not has_ended


def _adds_to(entries: list[Entry], entry: Entry) -> bool:
    """Whether the entry is news, and leaves alone all that visitors may already have met."""
    if not entries:
        return True
    last = entries[-1]
    if entry.is_replay:
        # A look at a past date must not add to the record of a bandit that runs by the clock.
        return last.is_replay and entry.starts_at > last.starts_at
    return entry.starts_at >= last.starts_at and entry != last


def _flag(workspace: Workspace, name: str) -> Flag:
    """The weights in force, then any that are due. They come from the log, so the two always agree."""
    experiment, splits = workspace.experiments[name], schedule(workspace, name)
    is_replay = all(entry.is_replay for entry in read_entries(workspace.root, name))
    return Flag(
        segment=experiment.bandit.segment if experiment.bandit else None,
        ends_at=experiment.end and workspace.utc(experiment.end).replace(tzinfo=UTC),
        schedule=splits[served(splits, present(workspace) if is_replay else datetime.now(UTC)) :],
    )
