"""Finding the header among the first rows of a file."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice

from liftwell.feeds.names import fold

SEARCHED_ROWS = 100
MAX_COLUMNS = 5_000
_LONGER_THAN_A_TITLE = 100_000  # characters


@dataclass(frozen=True)
class Header:
    row: int  # from 1
    names: list[str]
    matches: int  # how many of the expected names it has
    rows_above: int  # not counting empty ones

    @property
    def rank(self) -> tuple[int, int, int]:
        return self.matches, sum(map(bool, self.names)), -self.row


def find_header(rows: Iterable[list[str]], expected: Collection[str], declared: int | None) -> Header | None:
    """Return the row that has most of the expected names; of several, the fullest and then the first."""
    wanted = {fold(name) for name in expected}
    candidates: list[Header] = []
    for number, cells in enumerate(islice(rows, declared or SEARCHED_ROWS), 1):
        names = [cell.strip() for cell in cells[: MAX_COLUMNS + 1]]
        while names and not names[-1]:
            names.pop()
        if names:
            candidates.append(Header(number, names, len(wanted & set(map(fold, names))), len(candidates)))
        if not declared and sum(map(len, cells)) + len(cells) > _LONGER_THAN_A_TITLE:
            break
    allowed = [header for header in candidates if declared in (None, header.row)]
    return max(allowed, key=lambda header: header.rank, default=None)
