"""Which build is being published."""

from dataclasses import dataclass
from datetime import UTC, datetime

from liftwell.errors import InputError


@dataclass(frozen=True)
class Build:
    """Times are naive UTC."""

    id: str
    started_at: datetime
    as_of: datetime | None

    def refuse_if_overtaken(self, other_started_at: datetime | None, place: object) -> None:
        """A build that started later read newer data, so it must stay published."""
        now = datetime.now(UTC).replace(tzinfo=None)
        # A start in the future comes from a wrong clock, and must not block every build until then.
        if other_started_at and self.started_at < other_started_at <= now:
            raise InputError(f"A build that started after this one has already published to {place}.")
