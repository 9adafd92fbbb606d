"""A store pilot, read from pilots/NAME.yml."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from liftwell.definitions.base import Definition
from liftwell.definitions.values import Day, Names, Share
from liftwell.feeds.names import snake_case

MAX_PILOT_DAYS = 731

Method = Literal[
    "ridge",
    "time_weights",
    "synthetic_control",
    "nearest_levels",
    "nearest_dynamics",
    "nearest_forecast",
    "linearized",
]


class Pilot(Definition):
    """Which stores get the change, when, and what it is judged on."""

    start: Day
    end: Day
    stores: Names = Field(min_length=1, max_length=2_000)
    primary: str = "turnover"
    # None: nobody recorded how the stores were chosen. Empty: at random from the whole chain.
    selection: Names | None = None
    category: str | None = None
    method: Method | None = None
    effect: Share | None = Field(default=None, gt=0, lt=1)
    alpha: Share = Field(default=0.05, ge=0.01, le=0.2)
    history_days: int | None = Field(default=None, ge=56, le=731)

    @field_validator("selection")
    @classmethod
    def _random_is_no_attribute(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return names and tuple(snake_case(name) for name in names if name.lower() != "random")

    @field_validator("stores")
    @classmethod
    def _order_means_nothing(cls, stores: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(stores))

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if not 0 < (self.end - self.start).days <= MAX_PILOT_DAYS:
            raise ValueError(
                f"end ({self.end}) must be 1 to {MAX_PILOT_DAYS} days after start ({self.start})"
            )
        return self
