"""The small files of a delivery: its column names, and the names behind numeric codes."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import IO

from liftwell.errors import InputError
from liftwell.feeds.scratch import Scratch, file_literal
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
                found[name] = data.removeprefix(b"\xef\xbb\xbf").decode(encoding, errors="replace")
            if len(found) == len(wanted):
                return found
    return found


def load_codes(scratch: Scratch, name: str, text: str) -> None:
    """Create a table of `code` and `label`, named after the lookup."""
    copy = scratch.folder / name
    copy.write_text(text, "utf-8")
    scratch.run(f"""
        create table {copy.stem} as
        select split_part(line, chr(9), 1) as code, min(trim(split_part(line, chr(9), 2), chr(13))) as label
        from (select unnest(string_split(content, chr(10))) as line from read_text({file_literal(copy)}))
        group by all
    """)


def _contents(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if is_archive(path):
        yield from archive_members(path)
    else:
        with open_bytes(path) as stream:
            yield path.name, stream
