"""The log of a bandit's published weights: the one thing in a workspace that no build can make again."""

import json
from datetime import date
from pathlib import Path
from typing import Annotated

from pydantic import Field

from liftwell.definitions.base import Definition, validate
from liftwell.errors import InputError

FORMAT_VERSION = 1

Weights = dict[str, Annotated[float, Field(ge=0, le=1)]]


class LoggedWeights(Definition):
    """The split from the start of a day. A segment value that is not listed follows `weights`."""

    starts_on: date
    weights: Weights
    segments: dict[str, Weights] = Field(default_factory=dict)
    is_replay: bool = False
    """Whether a build with `as_of` published it."""


class Log(Definition):
    format_version: int
    entries: list[LoggedWeights]


def log_path(root: Path, experiment: str) -> Path:
    return root / "allocations" / f"{experiment}.json"


def read_entries(root: Path, experiment: str) -> list[LoggedWeights]:
    """Return everything that was logged, in the order it was published."""
    path = log_path(root, experiment)
    if not path.exists():
        return []
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}. Restore the log from a copy: it cannot be rebuilt.") from None
    version = content.get("format_version") if isinstance(content, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path}: format version {version} needs a newer Liftwell; this one reads {FORMAT_VERSION}."
        )
    return validate(content, Log, source=str(path)).entries


def read_log(root: Path, experiment: str) -> list[LoggedWeights]:
    """Return the weights that applied, by date. Of several published for one day, the last applied."""
    by_day = {entry.starts_on: entry for entry in read_entries(root, experiment)}
    return [by_day[day] for day in sorted(by_day)]
