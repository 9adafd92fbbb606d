"""The log of a bandit's published weights: the one thing in a workspace that no build can make again."""

from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, Field

from liftwell.stored import Stored, read_stored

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
    return read_stored(path, Log).entries if path.exists() else []
