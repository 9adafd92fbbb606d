"""An experiment, read from experiments/NAME.yml."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from liftwell.definitions.bandit import Bandit
from liftwell.definitions.base import Definition, suggest
from liftwell.definitions.design import Design
from liftwell.definitions.values import Names, Share, Time
from liftwell.feeds.names import snake_case

MAX_VARIANTS = 2_000
MAX_PLANNED_WEIGHTS = 100_000  # variants times the steps of a ramp and the rounds of a design
MAX_FACTORS = 150
MAX_COUNT = 10**12  # of visitors, which is also how some people write weights
MAX_SEGMENT_VALUES = 1_000
MAX_WINDOW_DAYS = 3_660
NETWORK = "network"  # as `cluster`: the clusters built from the edges feed

WindowDays = Annotated[float, Field(gt=0, le=MAX_WINDOW_DAYS)]


def _some_weight(weights: dict[str, float | None]) -> dict[str, float | None]:
    given = [weight for weight in weights.values() if weight is not None]
    if given and len(given) < len(weights):
        raise ValueError("give every variant a weight, or none")
    if given and not sum(given):
        raise ValueError("at least one weight must be above 0")
    return weights


Weights = Annotated[
    dict[str, Annotated[Share, Field(ge=0, le=MAX_COUNT)] | None],
    Field(min_length=1, max_length=MAX_VARIANTS),
    AfterValidator(_some_weight),
]


class MetricRoles(Definition):
    """Which metrics decide. Unless `other` is given, it holds every metric not listed."""

    primary: Names = ()
    secondary: Names = ()
    guardrail: Names = ()
    other: Names | None = None

    @property
    def listed(self) -> dict[str, str]:
        return {metric: role for role, metrics in self for metric in metrics or ()}

    @model_validator(mode="after")
    def _one_role_each(self) -> Self:
        for role, metrics in self:
            for metric in metrics or ():
                if self.listed[metric] != role:
                    raise ValueError(f"'{metric}' is both {role} and {self.listed[metric]}")
        if not self.primary:
            raise ValueError("name at least one primary metric")
        return self


class RampStep(Definition):
    """A planned change of the split."""

    start: Time
    variants: Weights


class Experiment(Definition):
    """Who was randomised to what, and how the result is judged."""

    description: str | None = None
    start: Time
    end: Time | None = None
    control: str
    variants: Weights
    ramp: tuple[RampStep, ...] = ()
    metrics: MetricRoles
    segments: Annotated[Names, Field(max_length=50)] = ()
    max_segment_values: int = Field(default=20, ge=2, le=MAX_SEGMENT_VALUES)
    window_days: WindowDays | None = None
    closed_windows_only: bool = False
    cuped: bool = True
    sequential: bool = True
    alpha: Share = Field(default=0.05, gt=0, lt=0.5)
    planned_visitors: int = Field(default=20_000, gt=0, le=MAX_COUNT)
    multiple_variants: Literal["exclude", "first"] = "exclude"
    trigger: str | None = None
    audience: str | None = None
    traffic_share: Share = Field(default=1, gt=0, le=1)
    cluster: str | None = None
    factors: Annotated[Names, Field(max_length=MAX_FACTORS)] = ()
    levels: dict[str, dict[str, str]] = Field(default_factory=dict)
    design: Design | None = None
    bandit: Bandit | None = None

    @property
    def factor_names(self) -> tuple[str, ...]:
        per_variant = next(iter(self.levels.values()), {})
        return self.factors or tuple(self.design.levels if self.design else per_variant)

    @field_validator("variants", mode="before")
    @classmethod
    def _names_alone_declare_no_split(cls, given: Any) -> Any:
        is_names = isinstance(given, list) and all(isinstance(name, str) for name in given)
        return dict.fromkeys(given) if is_names else given

    @model_validator(mode="after")
    def _variants_are_declared(self) -> Self:
        mentions = {"control": [self.control], "levels": list(self.levels)}
        mentions["ramp"] = [variant for step in self.ramp for variant in step.variants]
        for key, variants in mentions.items():
            for variant in variants:
                if variant not in self.variants:
                    raise ValueError(
                        f"{key}: '{variant}' is not a variant. {suggest(variant, self.variants)}"
                    )
        return self

    @model_validator(mode="after")
    def _levels_fit_the_factors(self) -> Self:
        for variant, levels in self.levels.items():
            if set(levels) != set(self.factor_names):
                raise ValueError(f"levels.{variant}: give a level for each of {', '.join(self.factor_names)}")
        for variant in self.variants if self.levels else ():
            if variant not in self.levels and variant != self.control:
                raise ValueError(
                    f"levels: '{variant}' is missing; only the control may stand outside the grid"
                )
        return self

    @model_validator(mode="after")
    def _has_few_enough_periods(self) -> Self:
        changes = len(self.ramp) + len(self.design.rounds if self.design else ())
        if changes * len(self.variants) > MAX_PLANNED_WEIGHTS:
            raise ValueError(
                f"{changes:,} ramp steps and rounds times {len(self.variants):,} variants "
                f"is past the limit of {MAX_PLANNED_WEIGHTS:,}"
            )
        return self

    @model_validator(mode="after")
    def _can_reach_a_verdict(self) -> Self:
        if not self.sequential and self.end is None:
            raise ValueError("`sequential: false` tests once, at the end: give an `end`")
        if self.bandit and (self.ramp or not self.sequential):
            raise ValueError("a bandit sets its own weights and needs the sequential test")
        if self.bandit and self.bandit.segment and self.bandit.segment not in self.segments:
            raise ValueError(f"bandit.segment: '{self.bandit.segment}' must be listed under `segments` too")
        if self.bandit and self.bandit.metric and self.bandit.metric not in self.metrics.listed:
            raise ValueError(f"bandit.metric: '{self.bandit.metric}' must be listed under `metrics` too")
        return self


def dimension_columns(dimension: str) -> list[str]:
    """Return the columns behind a segment: two for `device x country`."""
    return [snake_case(part) for part in re.split(r"\s+x\s+", dimension)]
