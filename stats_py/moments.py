"""Sufficient statistics of cells of randomised units. A mean is a ratio whose denominator is 1."""

from dataclasses import dataclass

import numpy as np

from stats_py.arrays import Flags, Floats, Ints
from stats_py.groups import group_sum
from stats_py.missing import divide, only, quietly

VARIABLES = "ywxz"
"""The outcome, its denominator, and the same two before exposure."""
Y, W, X, Z = range(4)

# What is left of a sum after this much cancellation is rounding.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Moments:
    """One row per cell. `mean` has a column per variable; `scatter` holds their summed centred products."""

    units: Floats
    visitors: Floats
    nonzero_units: Floats
    mean: Floats
    scatter: Floats

    @quietly
    def merge(self, group: Ints, size: int) -> "Moments":
        """Return the moments of each group's cells taken together."""
        units = group_sum(self.units, group, size)
        share = self.units / np.maximum(units[group], 1)
        mean = group_sum(share[:, None] * self.mean, group, size)
        offset = self.mean - mean[group]
        between = (self.units[:, None] * offset)[:, :, None] * offset[:, None, :]
        return Moments(
            units,
            group_sum(self.visitors, group, size),
            group_sum(self.nonzero_units, group, size),
            mean,
            group_sum(self.scatter + between, group, size),
        )

    @property
    def ratio(self) -> Floats:
        """The metric: the mean outcome over the mean denominator."""
        return divide(self.mean[:, Y], self.mean[:, W])

    @property
    def ratio_variance(self) -> Floats:
        """The variance of `ratio` as an estimate, by the delta method."""
        return self.variance_of_mean(self.linearised)

    @property
    def linearised(self) -> Floats:
        """The weights of the variables in a per-unit value whose mean varies as `ratio` does."""
        weights = np.zeros_like(self.mean)
        weights[:, Y] = divide(1, self.mean[:, W])
        weights[:, W] = -self.ratio * weights[:, Y]
        return weights

    @property
    @quietly
    def is_finite(self) -> Flags:
        return np.isfinite(self.mean[:, :X].sum(axis=1) + self.scatter[:, :X, :X].sum(axis=(1, 2)))

    @property
    @quietly
    def is_binary(self) -> Flags:
        """Whether every outcome is 0 or 1: only then do its sum and its squares equal the non-zero count."""
        total = self.units * self.mean[:, Y]
        squares = self.scatter[:, Y, Y] + total * self.mean[:, Y]
        return np.abs([total, squares] - self.nonzero_units).max(axis=0) <= 1e-9 * (self.units + 1)

    def cross_product(self, left: Floats, right: Floats) -> Floats:
        """Return the summed centred products of two weighted combinations of the variables."""
        return np.einsum("ni,nij,nj->n", left, self.scatter, right)

    @quietly
    def sum_of_squares(self, weights: Floats) -> Floats:
        """Return the summed centred squares of a combination, and exactly 0 for a constant one."""
        squares = self.cross_product(weights, weights)
        terms = np.einsum("ni,nii->n", weights**2, self.scatter)
        return np.where(squares < ROUNDING * np.abs(terms), 0, squares)

    def variance_of_mean(self, weights: Floats) -> Floats:
        return only(self.units > 1, divide(self.sum_of_squares(weights), self.units * (self.units - 1)))

    @quietly
    def among_responders(self, rows: Flags) -> "Moments":
        """Return the moments with `rows` restricted to the units whose denominator is 1 (it is 0 or 1)."""
        responders = np.rint(self.units * self.mean[:, W])
        mean, scatter = np.zeros_like(self.mean), np.zeros_like(self.scatter)
        mean[:, [W, Z]] = 1
        mean[:, Y] = np.where(responders > 0, self.ratio, 0)
        squares = self.sum_of_squares(self.linearised) * self.mean[:, W] ** 2
        scatter[:, Y, Y] = np.where(responders > 0, squares, 0)
        return Moments(
            np.where(rows, responders, self.units),
            self.visitors,
            self.nonzero_units,
            np.where(rows[:, None], mean, self.mean),
            np.where(rows[:, None, None], scatter, self.scatter),
        )
