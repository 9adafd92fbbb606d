"""liftwell.yml."""

from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field, field_validator

from liftwell.definitions.base import Definition, suggest
from liftwell.definitions.expected_revenue import ExpectedRevenue
from liftwell.definitions.feeds import Feed
from liftwell.definitions.postgres import Postgres
from liftwell.definitions.values import Time


class Settings(Definition):
    """What holds for a whole workspace. Paths are relative to the file."""

    timezone: str = "UTC"
    as_of: Time | None = None
    metrics_path: str = "models/metrics"
    feeds: list[Feed] = Field(default_factory=list)
    expected_revenue: ExpectedRevenue | None = None
    publish_visitors: bool = False
    postgres: Postgres | None = None

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if name.upper() == "UTC":
            return "UTC"
        try:
            return ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"'{name}' is not a time zone. {suggest(name, available_timezones())}") from None

    def has_feed(self, kind: str) -> bool:
        return any(kind in feed.kinds for feed in self.feeds)
