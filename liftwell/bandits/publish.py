"""Publishing a bandit's next weights: to its log, and to the file that a flag service reads."""

from datetime import UTC, datetime
from typing import Any

import pyarrow.parquet as pq
from pydantic import BaseModel

from liftwell.bandits.log import FLAG_FILE, Entry, Split, Weights, read_entries, serve, settle_drafts
from liftwell.bandits.schedule import DIGITS, next_start, planned_split, present, schedule, served
from liftwell.stored import Stored
from liftwell.workspace import Workspace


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
        settle_drafts(workspace.root)
        (workspace.root / FLAG_FILE).unlink(missing_ok=True)
        return
    rows = pq.read_table(workspace.results / "allocations.parquet").to_pylist()
    flags, longer_logs = {}, {}
    for name in bandits:
        entries = read_entries(workspace.root, name)
        entry = _next_entry(workspace, name, [row for row in rows if row["experiment"] == name])
        if entry and _is_while_enrolling(workspace, name, entry) and _adds_to(entries, entry):
            entries = longer_logs[name] = [*_with_opening(workspace, name, entries), entry]
        flags[name] = _flag(workspace, name, entries)
    serve(workspace.root, Flags(experiments=flags), longer_logs)


def _with_opening(workspace: Workspace, name: str, entries: list[Entry]) -> list[Entry]:
    """The planned split is served too, and the file that gives it may be edited later."""
    planned = planned_split(workspace, name)
    if any(entry.starts_at >= planned.starts_at for entry in entries):
        return entries
    return [*entries, _entry(workspace, planned.starts_at, planned.weights, {})]


def _next_entry(workspace: Workspace, name: str, rows: list[dict[str, Any]]) -> Entry | None:
    if not rows or any(row["reason"] == "withheld" for row in rows):
        # Weights that are due came from the data that has now proved faulty.
        splits = schedule(workspace, name)
        current, *due = splits[served(splits, present(workspace)) :]
        return _entry(workspace, next_start(workspace), current.weights, current.segments) if due else None
    weights: dict[str | None, dict[str, float]] = {}
    for row in rows:
        weights.setdefault(row["segment"], {})[row["variant"]] = round(row["weight"], DIGITS)
    segments = {segment: split for segment, split in weights.items() if segment is not None}
    return _entry(workspace, next_start(workspace), weights[None], segments)


def _entry(workspace: Workspace, start: datetime, weights: Weights, segments: dict[str, Weights]) -> Entry:
    return Entry(starts_at=start, weights=weights, segments=segments, is_replay=workspace.as_of is not None)


def _is_while_enrolling(workspace: Workspace, name: str, entry: Entry) -> bool:
    end, planned = workspace.experiments[name].end, planned_split(workspace, name)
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


def _flag(workspace: Workspace, name: str, entries: list[Entry]) -> Flag:
    """The weights in force, then any that are due. They come from the log, so the two always agree."""
    experiment, splits = workspace.experiments[name], schedule(workspace, name, entries)
    is_replay = all(entry.is_replay for entry in entries)
    return Flag(
        segment=experiment.bandit.segment if experiment.bandit else None,
        ends_at=experiment.end and workspace.utc(experiment.end).replace(tzinfo=UTC),
        schedule=splits[served(splits, present(workspace) if is_replay else datetime.now(UTC)) :],
    )
