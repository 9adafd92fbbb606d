"""The model store: a JSON file per version, and one that says which version each experiment keeps.

It lies beside liftwell.yml and not in the warehouse, because a model cannot be rebuilt once the data
has moved on.
"""

import hashlib
import re
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, Field

from liftwell.errors import InputError
from liftwell.stored import Stored, read_stored, write_stored
from stats_py.expected_revenue.training import Training

FOLDER = "revenue_models"


class Target(BaseModel):
    """What a model predicts. Scores for another target would mean something else."""

    start_event: str
    revenue_event: str
    refund_event: str | None
    horizon_days: int


class Version(Stored):
    """One trained model, with its inputs and the limits of the data that it saw."""

    target: Target
    segments: tuple[str, ...]
    features: tuple[str, ...]
    feature_digests: dict[str, str] = Field(default_factory=dict)
    """Of each feature's SQL, as it was at training."""
    data_through: datetime
    trained_through: datetime
    calibrated_through: datetime
    training: Training


class Pins(Stored):
    experiments: dict[str, int]


class ModelStore:
    def __init__(self, root: Path) -> None:
        self.folder = root / FOLDER
        self.pins_path = self.folder / "experiments.json"

    def path(self, number: int) -> Path:
        return self.folder / f"v{number}.json"

    def numbers(self) -> list[int]:
        """Return the stored versions, oldest first."""
        names = (re.fullmatch(r"v([1-9][0-9]*)", path.stem) for path in self.folder.glob("*.json"))
        return sorted(int(name[1]) for name in names if name)

    def read(self, number: int) -> Version:
        return read_stored(self.path(number), Version)

    def fingerprint(self, number: int) -> str:
        """Tells apart two models that had the same number, when a store was replaced."""
        return hashlib.sha256(self.path(number).read_bytes()).hexdigest()

    def add(self, version: Version) -> int:
        number = max(self.numbers(), default=0) + 1
        write_stored(self.path(number), version, indent=None)
        return number

    def read_pins(self) -> dict[str, int]:
        pins = read_stored(self.pins_path, Pins).experiments if self.pins_path.exists() else {}
        for experiment, number in pins.items():
            if not self.path(number).exists():
                raise InputError(
                    f"{self.pins_path}: '{experiment}' keeps {self.path(number).name}, which is missing. "
                    "Restore that file, or delete the experiment's line to give it another version."
                )
        return pins

    def write_pins(self, pins: dict[str, int]) -> None:
        write_stored(self.pins_path, Pins(experiments=dict(sorted(pins.items()))))
