"""What was asked of `liftwell plan` or `liftwell validate`."""

import os
from typing import Literal

from pydantic import Field, field_validator

from liftwell.definitions.base import Definition
from liftwell.definitions.experiment import MAX_VARIANTS, WindowDays
from liftwell.definitions.values import Names, Share

REQUEST_VARIABLE = "LIFTWELL_REHEARSAL"
MAX_WEEKS = 26
# The splits share their buckets of visitors, so more of them would only seem to be more precise.
MAX_SPLITS = 1_000


class Request(Definition):
    table: Literal["detectable_lifts", "metric_validation"]
    weeks: int = Field(ge=1, le=MAX_WEEKS)
    metrics: Names = ()
    lift: Share | None = Field(default=None, gt=0)
    audience: str | None = None
    event: str | None = None
    window_days: WindowDays | None = None
    variants: int = Field(default=2, ge=2, le=MAX_VARIANTS)
    alpha: Share = Field(default=0.05, gt=0, lt=0.5)
    power: Share = Field(default=0.8, ge=0.5, lt=1)
    splits: int = Field(default=400, ge=20, le=MAX_SPLITS)

    @field_validator("lift")
    @classmethod
    def _is_a_fraction(cls, lift: float | None) -> float | None:
        if lift and lift >= 1:
            raise ValueError(f"{lift:g} would be {lift:+.0%}. Give a lift under 100%, like 5% or 0.05")
        return lift


def current_request() -> Request:
    """dbt hands plugins and Python models no arguments, so the command leaves them in the environment."""
    return Request.model_validate_json(os.environ[REQUEST_VARIABLE])
