"""What an adapter takes and gives, and finding the files that a feed's `path` names."""

import glob
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from liftwell.errors import InputError

_UNFINISHED = (".part", ".tmp", ".crdownload", ".crc")
CURRENCY_ADVICE = (
    "Name a converted amount with `columns: {value: ...}`, "
    "or set `columns: {currency: ...}` and convert it in your metrics."
)


@dataclass(frozen=True)
class Source:
    """Files that are converted together: one table, or one delivery."""

    path: Path
    companions: tuple[Path, ...] = ()
    replaced: str | None = None  # why none of its rows count, when other files have taken their place
    context: tuple[str, ...] = ()  # whatever else in the feed its conversion depends on


@dataclass(frozen=True)
class Converted:
    """One Parquet file that follows the contract of `kind`."""

    kind: str
    parquet: str
    columns: dict[str, str]
    rows: int
    left_out: dict[str, int] = field(default_factory=dict)
    currencies: dict[str, str] = field(default_factory=dict)  # by column, where the file shows one


def find_files(root: Path, pattern: str, suffixes: Iterable[str]) -> list[Path]:
    """Return the files at a path: one file, a glob's matches, or a folder's files with these suffixes."""
    literal = root / Path(pattern).expanduser()
    if literal.is_file():
        return [literal]
    # Path.glob takes no absolute pattern, and the root's own name may hold brackets.
    matches = glob.glob(str(Path(pattern).expanduser()), root_dir=root, recursive=True)  # noqa: PTH207
    endings = tuple(
        suffix + packing for suffix in suffixes for packing in ("", ".gz", ".zst", ".bz2", ".zip")
    )
    found = set()
    for match in [literal] if literal.is_dir() else [root / match for match in matches]:
        if match.is_dir():
            found |= {
                file
                for file in match.rglob("*")
                if file.name.lower().endswith(endings)
                and not any(map(_is_clutter, file.relative_to(match).parts))
                and file.is_file()
            }
        elif not _is_clutter(match.name):
            found.add(match)
    if not found:
        raise InputError(f"{literal}: no files to read here")
    return sorted(found)


def _is_clutter(name: str) -> bool:
    """Hidden files, Spark's markers, Excel's lock files and transfers still under way."""
    return name.startswith((".", "_", "~$")) or name.endswith(_UNFINISHED)
