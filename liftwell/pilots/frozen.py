"""Each pilot's validation, kept in pilots/frozen/NAME.json.

It lies beside the pilot and not in the warehouse, because a choice made before launch cannot be made again
afterwards.
"""

from pathlib import Path

from liftwell.definitions.pilots import Pilot
from liftwell.stored import Stored, read_stored, write_stored
from stats_py.pilots.validation import Validation


class Frozen(Stored):
    """`replaced` lists the definitions that were frozen before this one, and given up after launch."""

    pilot: Pilot
    validation: Validation
    replaced: tuple[Pilot, ...] = ()


def frozen_path(root: Path, name: str) -> Path:
    return root / "pilots" / "frozen" / f"{name}.json"


def read_frozen(root: Path, name: str) -> Frozen | None:
    path = frozen_path(root, name)
    return read_stored(path, Frozen) if path.exists() else None


def freeze(root: Path, name: str, frozen: Frozen) -> None:
    write_stored(frozen_path(root, name), frozen)
