"""The `expected_revenue` block of liftwell.yml."""

from datetime import date
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from liftwell.definitions.base import Definition

SCORED_DAYS = 45

EventName = Annotated[str, StringConstraints(min_length=1)]
ColumnName = Annotated[str, StringConstraints(pattern=r"^\w+$", to_lower=True)]


class ExpectedRevenue(Definition):
    """Which events make a trial and its revenue, and how the prediction is used."""

    start_event: EventName
    revenue_event: EventName
    refund_event: EventName | None = None
    horizon_days: int = Field(default=730, gt=SCORED_DAYS, le=3660)
    segments: tuple[ColumnName, ...] = Field(default=(), max_length=8)
    scoring_day: int = Field(default=7, ge=1, le=SCORED_DAYS)
    neutral_margin: float = Field(default=0.03, gt=0, lt=1)
    train_before: date | None = None

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        if self.refund_event in (self.start_event, self.revenue_event):
            raise ValueError(f"refund_event '{self.refund_event}' is also the start or the revenue event")
        if len(set(self.segments)) < len(self.segments):
            raise ValueError("a segment is listed twice")
        return self
