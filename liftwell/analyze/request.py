"""What the user asked `liftwell analyze` for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from liftwell.definitions.base import suggest
from liftwell.definitions.feeds import FileSettings
from liftwell.errors import InputError

Blanks = Literal["zero", "skip"]
Repeats = Literal["sum", "first"]


@dataclass(frozen=True)
class Request:
    file: Path
    settings: FileSettings
    variant: str
    control: str
    metrics: Sequence[str]
    segments: Sequence[str] = ()
    visitor: str | None = None
    split: str | None = None
    lower_is_better: Sequence[str] = ()
    blanks: Blanks | None = None
    repeats: Repeats | None = None


def read_split(typed: str, variants: Sequence[str]) -> dict[str, float]:
    """Read `even`, `90/10` in the order of `variants`, or `A=90,B=10`."""
    if typed.strip().lower() in ("even", "equal"):
        return dict.fromkeys(variants, 1)
    if "=" in typed:
        pairs = [part.rpartition("=") for part in typed.split(",")]
        names, shares = [name.strip() for name, _, _ in pairs], [share for _, _, share in pairs]
    else:
        names, shares = list(variants), re.split(r"[/:,]", typed)
    numbers = [share.strip().removesuffix("%") for share in shares]
    is_readable = all(re.fullmatch(r"[0-9]{1,12}(\.[0-9]*)?|\.[0-9]+", number) for number in numbers)
    if not is_readable or len(set(names)) != len(numbers) or not any(map(float, numbers)):
        example = ",".join(f"{variant}=1" for variant in variants[:6])
        raise InputError(
            f"--split: give `even`, or a weight for each of the {len(variants)} variants: {example}"
        )
    for variant in variants:
        if variant not in names:
            raise InputError(f"--split gives no weight to the variant '{variant}'. {suggest(variant, names)}")
    return dict(zip(names, map(float, numbers), strict=True))
