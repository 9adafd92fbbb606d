"""The `design` block of a multivariate experiment."""

from pydantic import Field, field_validator

from liftwell.definitions.base import Definition
from liftwell.definitions.values import Day

MOST_LEVELS = 300
MOST_ROUNDS = 1_000


class Design(Definition):
    """The space that `liftwell design` chooses cells from."""

    levels: dict[str, list[str]] = Field(min_length=1)
    rounds: list[Day] = Field(default_factory=list, max_length=MOST_ROUNDS)
    """The first day of the second round, the third, and so on."""

    @field_validator("levels")
    @classmethod
    def _distinct_levels(cls, levels: dict[str, list[str]]) -> dict[str, list[str]]:
        for factor, names in levels.items():
            if len(names) < 2 or len(set(names)) < len(names):
                raise ValueError(f"the factor '{factor}' needs two or more levels, each given once")
        if (total := sum(map(len, levels.values()))) > MOST_LEVELS:
            raise ValueError(f"the factors have {total} levels in all; the limit is {MOST_LEVELS}")
        return levels

    @field_validator("rounds")
    @classmethod
    def _rising_dates(cls, rounds: list[Day]) -> list[Day]:
        if rounds != sorted(set(rounds)):
            raise ValueError("each round must start after the one before")
        return rounds
