"""Dates, shares and lists of names, as people type them."""

import re
from collections import Counter
from datetime import UTC, date, datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo, reset_tzpath

from dateutil import parser
from pydantic import AfterValidator, BeforeValidator

FIRST_YEAR, LAST_YEAR = 1900, 2199
_LONGEST_TIME = 100

# Use the rules of the tzdata package. The host's may be years older than DuckDB's, and differ between hosts.
reset_tzpath([])


def _read_time(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    if len(typed) > _LONGEST_TIME:
        raise ValueError(f"'{typed[:_LONGEST_TIME]}...' is not a date; write it like 2025-03-31")
    if re.search(r"\d\s*(?!UTC|GMT|AM|PM|Z)[A-Z]{2,5}\s*$", typed):
        raise ValueError(f"'{typed}' abbreviates its time zone; give an offset, like 2025-03-31 09:00-05:00")
    # Two different defaults expose a missing year, month or day; two orders expose an ambiguous one.
    starts_with_year = bool(re.match(r"\s*\d{4}", typed))
    attempts = [(datetime(2000, 1, 1), False), (datetime(2004, 3, 2), not starts_with_year)]
    try:
        readings = {parser.parse(typed, default=default, dayfirst=dayfirst) for default, dayfirst in attempts}
    except (ValueError, OverflowError):
        raise ValueError(f"'{typed}' is not a date; write it like 2025-03-31") from None
    if len(readings) > 1:
        raise ValueError(f"'{typed}' can be read as more than one date; write it like 2025-03-31")
    [time] = readings
    if not FIRST_YEAR <= time.year <= LAST_YEAR:
        raise ValueError(
            f"'{typed}' is not in the years {FIRST_YEAR} to {LAST_YEAR}; for no date, leave the key out"
        )
    return time


def _read_share(typed: Any) -> Any:
    if isinstance(typed, str) and typed.strip().endswith("%"):
        return float(typed.strip()[:-1]) / 100
    return typed


def _each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"'{name}' is listed twice")
    return names


Time = Annotated[datetime, BeforeValidator(_read_time)]
Day = Annotated[date, BeforeValidator(_read_time)]
Share = Annotated[float, BeforeValidator(_read_share)]
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda typed: [typed] if isinstance(typed, str) else typed),
    AfterValidator(_each_once),
]


def to_utc(time: datetime | date, timezone: str) -> datetime:
    """Return naive UTC. A date is its midnight, and a time that names no zone is in `timezone`."""
    if not isinstance(time, datetime):
        time = datetime(time.year, time.month, time.day)
    zoned = time if time.tzinfo else time.replace(tzinfo=ZoneInfo(timezone))
    return zoned.astimezone(UTC).replace(tzinfo=None)
