"""Matching column names however they are typed."""

import re
import unicodedata
from collections.abc import Iterable


def snake_case(name: str) -> str:
    """`Order Total (EUR)` becomes `order_total_eur`, and `deviceType` becomes `device_type`."""
    words = re.sub(
        r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])", "_", unicodedata.normalize("NFKC", name)
    )
    return re.sub(r"[\W_]+", "_", words).strip("_").lower()


def fold(name: str) -> str:
    """Drop what people vary freely in a name: letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name.strip()


def matching(name: str, names: Iterable[str]) -> list[int]:
    """Return the positions of the names that are exactly `name` or, failing that, fold to the same."""
    names, folded = list(names), fold(name)
    exact = [position for position, other in enumerate(names) if other == name]
    return exact or [position for position, other in enumerate(names) if fold(other) == folded]


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Return `name` in snake case, numbered if that is taken."""
    # A column called file_index would hide DuckDB's own, by which SQL tells files apart.
    base, used = snake_case(name) or "column", {*taken, "file_index"}
    candidates = (base if number == 1 else f"{base}_{number}" for number in range(1, len(used) + 2))
    return next(candidate for candidate in candidates if candidate not in used)
