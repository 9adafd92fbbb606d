"""The log of a bandit's published weights: the one thing in a workspace that no build can make again.

It must hold what the flag file served, and no more. So longer logs are first written as drafts, in a folder named
after the flag file that serves them. A draft is the log from the moment that this file is in place.
"""

import hashlib
import shutil
from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, Field

from liftwell.stored import Stored, as_json, flush, read_stored, write_stored

FLAG_FILE = Path("results", "allocations.json")

Weights = dict[str, Annotated[float, Field(ge=0, le=1)]]


class Split(BaseModel):
    """The weights from a moment on. A segment value that is not listed follows `weights`."""

    starts_at: AwareDatetime
    weights: Weights
    segments: dict[str, Weights] = Field(default_factory=dict)

    def has_weights_of(self, other: "Split") -> bool:
        return (self.weights, self.segments) == (other.weights, other.segments)


class Entry(Split):
    is_replay: bool
    """Whether a build with `as_of` published it."""


class Log(Stored):
    entries: list[Entry]


def log_path(root: Path, experiment: str) -> Path:
    return root / "allocations" / f"{experiment}.json"


def read_entries(root: Path, experiment: str) -> list[Entry]:
    """Return everything that was logged, in the order it was published."""
    path = log_path(root, experiment)
    if (drafts := _served_drafts(root)) and (drafts / path.name).exists():
        path = drafts / path.name
    return read_stored(path, Log).entries if path.exists() else []


def serve(root: Path, flags: Stored, logs: dict[str, list[Entry]]) -> None:
    """Replace the flag file and these experiments' logs: a kill at any point does both or neither."""
    settle_drafts(root)
    drafts = _drafts_for(root, as_json(flags))
    for experiment, entries in logs.items():
        write_stored(drafts / log_path(root, experiment).name, Log(entries=entries))
    if logs:
        flush(drafts.parent)
    write_stored(root / FLAG_FILE, flags)
    settle_drafts(root)


def settle_drafts(root: Path) -> None:
    """Keep the drafts whose flag file was written, and drop the others."""
    served = _served_drafts(root)
    for drafts in _all_drafts(root):
        for draft in list(drafts.glob("*.json")) if drafts == served else ():
            draft.replace(drafts.parent / draft.name)
        flush(drafts.parent)
        shutil.rmtree(drafts)


def _all_drafts(root: Path) -> list[Path]:
    return list((root / "allocations").glob(".drafts_*"))


def _drafts_for(root: Path, flag_file: bytes) -> Path:
    return root / "allocations" / f".drafts_{hashlib.sha256(flag_file).hexdigest()[:24]}"


def _served_drafts(root: Path) -> Path | None:
    flag_file = root / FLAG_FILE
    return _drafts_for(root, flag_file.read_bytes()) if _all_drafts(root) and flag_file.exists() else None
