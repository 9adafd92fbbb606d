"""The small files of a delivery: its column names, and the names behind numeric codes."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import IO

import pyarrow as pa

from liftwell.errors import InputError
from liftwell.feeds.scratch import Scratch
from liftwell.feeds.streams import archive_members, is_archive, open_bytes

HEADERS = "column_headers.tsv"
EVENTS = "event.tsv"
BY_COLUMN = {
    "browser": "browser.tsv",
    "color": "color_depth.tsv",
    "connection_type": "connection_type.tsv",
    "country": "country.tsv",
    "javascript": "javascript_version.tsv",
    "language": "languages.tsv",
    "os": "operating_systems.tsv",
    "ref_type": "referrer_type.tsv",
    "resolution": "resolution.tsv",
    "search_engine": "search_engines.tsv",
    "post_search_engine": "search_engines.tsv",
    "visit_search_engine": "search_engines.tsv",
}
LOOKUP_FILES = tuple(sorted({HEADERS, EVENTS, *BY_COLUMN.values()}))
MAX_BYTES = 100_000_000
_CODES = pa.schema({"code": pa.string(), "label": pa.string()})


def read_lookups(files: Sequence[Path], wanted: Collection[str], encoding: str) -> dict[str, str]:
    """Return the text of each wanted lookup, from the first file or archive that has it."""
    found: dict[str, str] = {}
    for path in files:
        for name, stream in _contents(path):
            if name in wanted and name not in found:
                data = stream.read(MAX_BYTES + 1)
                if len(data) > MAX_BYTES:
                    raise InputError(f"{path}: a lookup such as {name} may hold at most {MAX_BYTES:,} bytes")
                # Adobe's general lookups are Latin-1 even in a UTF-8 feed, and hold only labels.
                found[name] = data.decode("utf-8-sig" if name == HEADERS else encoding, errors="replace")
            if len(found) == len(wanted):
                return found
    return found


def load_codes(scratch: Scratch, name: str, text: str) -> None:
    """Create a table of `code` and `label`, named after the lookup."""
    pairs = [line.split("\t") for line in text.replace("\r", "").split("\n") if "\t" in line]
    labels = pa.table({"code": [pair[0] for pair in pairs], "label": [pair[1] for pair in pairs]}, _CODES)
    scratch.connection.from_arrow(labels).aggregate("code, min(label) as label").create(Path(name).stem)


def _contents(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if is_archive(path):
        yield from archive_members(path)
    else:
        with open_bytes(path) as stream:
            yield path.name, stream
