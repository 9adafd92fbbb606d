"""The `bandit` block of an experiment."""

from pydantic import Field

from liftwell.definitions.base import Definition
from liftwell.definitions.values import Share


class Bandit(Definition):
    """Moves traffic towards the variants most likely to be best."""

    metric: str | None = None
    """What to optimise; the first primary metric by default."""
    floor: Share = Field(0.1, gt=0, le=1)
    """The share of traffic that stays evenly spread over the variants."""
    segment: str | None = None
    """One of the experiment's segments, to run a separate bandit for each of its values."""
    retire: bool = True
    """Whether a variant with the verdict `worse` loses its traffic for good."""
