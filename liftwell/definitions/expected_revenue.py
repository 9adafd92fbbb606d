"""The `expected_revenue` block of liftwell.yml."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, computed_field, field_validator, model_validator

from liftwell.definitions.base import Definition
from liftwell.definitions.values import Day, Names, Share
from liftwell.feeds.names import snake_case

SCORED_DAYS = 45

EventName = Annotated[str, StringConstraints(min_length=1)]


class ExpectedRevenue(Definition):
    """Which events make a trial and its revenue, and how the prediction is used."""

    start_event: EventName
    revenue_event: EventName
    refund_event: EventName | None = None
    horizon_days: int = Field(default=730, gt=SCORED_DAYS, le=3660)
    segments: Names = Field(default=(), max_length=8)
    scoring_day: int = Field(default=7, ge=1, le=SCORED_DAYS)
    neutral_margin: Share = Field(default=0.03, gt=0, lt=1)
    train_before: Day | None = None

    @field_validator("segments")
    @classmethod
    def _as_columns(cls, typed: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(snake_case, typed)))

    @computed_field
    def scored_days(self) -> int:
        """Not a setting: this hands the constant to SQL."""
        return SCORED_DAYS

    @model_validator(mode="after")
    def _distinct_events(self) -> Self:
        if self.refund_event in (self.start_event, self.revenue_event):
            raise ValueError(f"refund_event '{self.refund_event}' is also the start or the revenue event")
        return self
