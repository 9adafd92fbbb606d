"""Drawing fake pilots the way the real one was chosen, and testing against them."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.pilots.panel import CannotJudge

MIN_PLACEBOS = 19
MAX_ENUMERATED = 5_000


class Strata(NamedTuple):
    """The stratum of each pilot store and of each donor."""

    pilot: Ints
    donors: Ints

    def _cells(self) -> list[tuple[Ints, Ints]]:
        return [
            (np.flatnonzero(self.pilot == stratum), np.flatnonzero(self.donors == stratum))
            for stratum in np.unique(self.pilot)
        ]

    def distinct_groups(self) -> int:
        """Count the possible placebos: none if they would be much the same stores over and over."""
        cells = [(len(places), len(donors)) for places, donors in self._cells()]
        if any(needed > held for needed, held in cells):
            return 0
        shared_between_two = sum(needed**2 / held for needed, held in cells)
        if shared_between_two > len(self.pilot) / 2:
            return 0
        return math.prod(math.comb(held, needed) for needed, held in cells)

    def draw(self, count: int, rng: np.random.Generator) -> Ints:
        """Draw groups of donors, each store from the stratum of the pilot store in the same column.

        Where there are fewer than `count` distinct groups, each is returned once.
        """
        distinct, cells = self.distinct_groups(), self._cells()
        if distinct < MIN_PLACEBOS:
            raise CannotJudge(
                "too_few_placebos", "Too few other stores are like the pilot's to form placebos."
            )
        if distinct <= MAX_ENUMERATED:
            choices = (itertools.combinations(donors, len(places)) for places, donors in cells)
            every = np.array([sum(parts, ()) for parts in itertools.product(*choices)])
            drawn = rng.permutation(every)[:count]
        else:
            drawn = np.hstack([_samples(donors, len(places), count, rng) for places, donors in cells])
        return drawn[:, np.argsort(np.concatenate([places for places, _ in cells]))]


def _samples(pool: Ints, size: int, count: int, rng: np.random.Generator) -> Ints:
    return np.sort(pool[rng.random((count, len(pool))).argpartition(size - 1, axis=1)[:, :size]], axis=1)


def placebo_count(alpha: float) -> int:
    """199, or as many more as leave ten placebos beyond the critical value."""
    return max(199, math.ceil(10 / alpha) - 1)


def log_error(ratio: Floats) -> Floats:
    """Return ln(actual / predicted). A total that fell to zero or below is as extreme as can be."""
    return np.log(np.maximum(ratio, 1e-12))


def placebo_p_values(errors: Floats, placebo_errors: Floats) -> Floats:
    """Return each error's two-sided p-value. Placebos that are NaN, having no data, do not count."""
    as_extreme = (np.abs(placebo_errors) >= np.abs(errors)[..., None]).sum(axis=-1)
    p_values = (1 + as_extreme) / (1 + (~np.isnan(placebo_errors)).sum(axis=-1))
    return np.where(np.isnan(errors), np.nan, p_values)


class PlaceboTest(NamedTuple):
    p_value: float
    lift_low: float
    lift_high: float
    placebos: int


def placebo_test(ratio: float, placebo_ratios: Floats, alpha: float) -> PlaceboTest:
    """Test actual / predicted against the placebos'. The interval excludes 0 exactly when p <= alpha."""
    sizes = np.sort(np.abs(log_error(placebo_ratios[~np.isnan(placebo_ratios)])))
    rank = math.floor(alpha * (len(sizes) + 1) + 1e-9)
    if len(sizes) < MIN_PLACEBOS or rank < 1:
        raise CannotJudge("too_few_placebos", f"{len(sizes)} placebos cannot give a p-value of {alpha}.")
    if sizes[-1] < 1e-9:
        raise CannotJudge("zero_variance", "Every placebo is predicted exactly.")
    error = log_error(np.asarray(ratio))
    low, high = np.expm1(error + np.array([-1, 1]) * sizes[-rank]) if ratio > 0 else (np.nan, np.nan)
    return PlaceboTest(float(placebo_p_values(error, sizes)), float(low), float(high), len(sizes))
