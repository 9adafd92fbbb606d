"""The model store: a JSON file per version, and one that says which version each experiment keeps.

It lies beside liftwell.yml and not in the warehouse, because a model cannot be rebuilt once the data
has moved on.
"""

import json
import re
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from liftwell.errors import InputError
from stats_py.expected_revenue.training import Training

FOLDER = "revenue_models"
FORMAT_VERSION = 1


class Stored(BaseModel):
    format_version: int = FORMAT_VERSION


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
    data_through: datetime
    trained_through: datetime
    calibrated_through: datetime
    training: Training


class Pins(Stored):
    experiments: dict[str, int]


S = TypeVar("S", bound=Stored)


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
        return _read(self.path(number), Version)

    def add(self, version: Version) -> int:
        number = max(self.numbers(), default=0) + 1
        _write(self.path(number), version.model_dump_json())
        return number

    def read_pins(self) -> dict[str, int]:
        pins = _read(self.pins_path, Pins).experiments if self.pins_path.exists() else {}
        for experiment, number in pins.items():
            if not self.path(number).exists():
                raise InputError(
                    f"{self.pins_path}: '{experiment}' keeps {self.path(number).name}, which is missing. "
                    "Restore that file, or delete the experiment's line to give it another version."
                )
        return pins

    def write_pins(self, pins: dict[str, int]) -> None:
        _write(self.pins_path, Pins(experiments=dict(sorted(pins.items()))).model_dump_json(indent=2))


def _read(path: Path, model: type[S]) -> S:
    try:
        content: Any = json.loads(path.read_bytes())
        if Stored.model_validate(content).format_version > FORMAT_VERSION:
            raise InputError(f"{path}: written by a newer Liftwell. Upgrade Liftwell to use it.")
        return model.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
    except (OSError, ValueError) as error:
        cause = str(error)
    raise InputError(f"{path}: cannot be read ({cause}). Restore it from a backup.")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(text + "\n", encoding="utf-8")
    partial.replace(path)
