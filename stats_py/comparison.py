"""What every test of a treatment against its control offers, so that one decision rule serves all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from stats_py.arrays import Flags, Floats, Ints
from stats_py.missing import divide

Record = TypeVar("Record", bound=Any)


class Interval(NamedTuple):
    low: Floats
    high: Floats


class Comparison(Protocol):
    """A column of tests. Both intervals exclude 0 exactly when `abs(z)` exceeds their critical value."""

    @property
    def z(self) -> Floats:
        """The normal score with the test's one-look p-value, signed like the difference."""

    def difference_interval(self, critical: Floats) -> Interval: ...

    def lift_interval(self, critical: Floats) -> Interval: ...


@dataclass(frozen=True)
class MixedComparison:
    """Rows that take different tests. Each row takes the first test whose mask holds, or gets NaN."""

    choices: Sequence[tuple[Flags, Comparison]]

    @cached_property
    def z(self) -> Floats:
        z = np.full(len(self.choices[0][0]), np.nan)
        for rows, test in self._parts:
            z[rows] = test.z
        return z

    def difference_interval(self, critical: Floats) -> Interval:
        return self._interval(critical, lambda test: test.difference_interval)

    def lift_interval(self, critical: Floats) -> Interval:
        return self._interval(critical, lambda test: test.lift_interval)

    @cached_property
    def _parts(self) -> list[tuple[Flags, Comparison]]:
        chosen = np.select([mask for mask, _ in self.choices], range(len(self.choices)), -1)
        return [(chosen == i, select_rows(test, chosen == i)) for i, (_, test) in enumerate(self.choices)]

    def _interval(
        self, critical: Floats, method: Callable[[Comparison], Callable[[Floats], Interval]]
    ) -> Interval:
        limits = np.full((2, len(critical)), np.nan)
        for rows, test in self._parts:
            limits[:, rows] = method(test)(critical[rows])
        return Interval(*limits)


def select_rows(record: Record, rows: Flags | Ints) -> Record:
    """Return a dataclass of columns, cut down to the given rows."""
    return replace(record, **{field.name: getattr(record, field.name)[rows] for field in fields(record)})


def two_sided_p(z: Floats) -> Floats:
    return 2 * special.ndtr(-np.abs(z))


def normal_critical(alpha: ArrayLike) -> Floats:
    """Return the critical value of a two-sided test that looks once."""
    return -special.ndtri(np.divide(alpha, 2))


def relative_lift(treatment: Floats, control: Floats) -> Floats:
    """Return the change as a share of the control mean, NaN where that mean is 0.

    Dividing by the absolute value keeps the sign of the change when the control mean is negative.
    """
    return divide(treatment - control, np.abs(control))
