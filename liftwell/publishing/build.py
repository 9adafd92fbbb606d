"""Which build is being published."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Build:
    """Times are naive UTC."""

    id: str
    started_at: datetime
    as_of: datetime | None
