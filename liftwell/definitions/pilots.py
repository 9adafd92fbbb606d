"""A store pilot, read from pilots/NAME.yml."""

from collections import Counter
from datetime import date
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from liftwell.definitions.base import Definition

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

    start: date
    end: date
    stores: tuple[str, ...] = Field(min_length=1, max_length=2_000)
    primary: str = "turnover"
    # None: nobody recorded how the stores were chosen. Empty: at random from the whole chain.
    selection: tuple[str, ...] | None = None
    category: str | None = None
    method: Method | None = None
    effect: float | None = Field(default=None, gt=0, lt=1)
    alpha: float = Field(default=0.05, ge=0.01, le=0.2)
    history_days: int | None = Field(default=None, ge=56, le=731)

    @field_validator("stores", "selection", mode="before")
    @classmethod
    def _one_name_is_a_list(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given

    @field_validator("selection")
    @classmethod
    def _random_is_no_attribute(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return names and tuple(name.lower() for name in names if name.lower() != "random")

    @field_validator("stores")
    @classmethod
    def _each_store_once(cls, stores: tuple[str, ...]) -> tuple[str, ...]:
        if repeated := [store for store, count in Counter(stores).items() if count > 1]:
            raise ValueError(f"the store '{repeated[0]}' is listed twice")
        return tuple(sorted(stores))

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if not 0 < (self.end - self.start).days <= MAX_PILOT_DAYS:
            raise ValueError(
                f"end ({self.end}) must be 1 to {MAX_PILOT_DAYS} days after start ({self.start})"
            )
        return self
