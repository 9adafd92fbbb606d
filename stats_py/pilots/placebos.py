"""Drawing fake pilots the way the real one was chosen, and testing against them."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.pilots.panel import CannotJudge

MIN_PLACEBOS = 19
MAX_ENUMERATED = 5_000
TINY = 1e-12


class Strata(NamedTuple):
    """The stratum of each pilot store, and of each store in the pool that groups are drawn from."""

    pilot: Ints
    pool: Ints
    crowded: tuple[str, ...] = ()
    """The attributes that the stores were plainly chosen by, though the pilot does not say so."""

    def _cells(self) -> list[tuple[Ints, Ints]]:
        return [
            (np.flatnonzero(self.pilot == stratum), np.flatnonzero(self.pool == stratum))
            for stratum in np.unique(self.pilot)
        ]

    def distinct_groups(self) -> int:
        """Count the possible placebos: none if they would be much the same stores over and over."""
        cells = [(len(places), len(pool)) for places, pool in self._cells()]
        if any(needed > held for needed, held in cells):
            return 0
        shared_between_two = sum(needed**2 / held for needed, held in cells)
        if shared_between_two > len(self.pilot) / 2:
            return 0
        return math.prod(math.comb(held, needed) for needed, held in cells)

    def draw(self, count: int, rng: np.random.Generator) -> Ints:
        """Draw groups from the pool, each store from the stratum of the pilot store in the same column.

        Where there are fewer than `count` distinct groups, each is returned once.
        """
        distinct, cells = self.distinct_groups(), self._cells()
        if distinct < MIN_PLACEBOS:
            raise CannotJudge(
                "too_few_placebos", "Too few other stores are like the pilot's to form placebos."
            )
        if distinct <= MAX_ENUMERATED:
            choices = (itertools.combinations(pool, len(places)) for places, pool in cells)
            every = np.array([sum(parts, ()) for parts in itertools.product(*choices)])
            drawn = rng.permutation(every)[:count]
        else:
            drawn = np.hstack([_samples(pool, len(places), count, rng) for places, pool in cells])
        return drawn[:, np.argsort(np.concatenate([places for places, _ in cells]))]


def _samples(pool: Ints, size: int, count: int, rng: np.random.Generator) -> Ints:
    return np.sort(pool[rng.random((count, len(pool))).argpartition(size - 1, axis=1)[:, :size]], axis=1)


def placebo_count(alpha: float) -> int:
    """199, or as many more as leave ten placebos beyond the critical value."""
    return max(199, math.ceil(10 / alpha) - 1)


def log_error(ratio: Floats) -> Floats:
    """Return ln(actual / predicted). A total that fell to zero or below is as extreme as can be."""
    return np.log(np.maximum(ratio, TINY))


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


def placebo_test(ratio: float, placebo_ratios: Floats, from_pilot: Floats, alpha: float) -> PlaceboTest:
    """Test actual / predicted against the placebos'. The interval holds every lift that is not rejected.

    `from_pilot` is the part of each placebo's ratio that pilot stores sold. Placebos must be free to include
    them: otherwise one erratic store makes a false win whenever it is in the pilot, 11% of the time for 5
    stores of 45. To test a lift, it is first taken out of those stores.
    """
    has_data = ~np.isnan(placebo_ratios)
    ratios = np.maximum(placebo_ratios[has_data], TINY)
    from_pilot = np.clip(from_pilot[has_data], 0, ratios)
    rank = critical_rank(len(ratios), alpha)
    if len(ratios) < MIN_PLACEBOS or rank < 1:
        raise CannotJudge("too_few_placebos", f"{len(ratios)} placebos cannot give a p-value of {alpha}.")
    if np.abs(ratios[from_pilot == 0] - 1).max(initial=0) < 1e-9 and not from_pilot.all():
        raise CannotJudge("zero_variance", "Every placebo is predicted exactly.")
    p_value = float(placebo_p_values(log_error(np.asarray(ratio)), log_error(ratios)))
    if ratio <= 0:
        return PlaceboTest(p_value, np.nan, np.nan, len(ratios))
    lows, highs = rivalled_between(ratio, ratios, from_pilot)
    low, high = np.sort(lows)[rank - 1], np.sort(highs)[-rank]
    return PlaceboTest(p_value, float(low - 1), float(high - 1), len(ratios))


def critical_rank(placebos: int | Ints, alpha: float) -> Ints:
    """Return how many placebos must be as extreme as the pilot to keep its p-value above `alpha`."""
    return np.asarray(alpha * (placebos + 1) + 1e-9).astype(int)


def rivalled_between(ratio: float | Floats, ratios: Floats, from_pilot: Floats) -> tuple[Floats, Floats]:
    """Return the least and the greatest u = 1 + lift under which each placebo is as extreme as the pilot."""
    # Under u the pilot's ratio is ratio / u, and a placebo's rest + from_pilot / u. The placebo is the more
    # extreme between the u at which the two are equal and the u at which they are reciprocal.
    rest = np.maximum(ratios - from_pilot, TINY)
    equal = np.maximum(ratio - from_pilot, 0) / rest
    reciprocal = (ratio * rest + np.sqrt((ratio * rest) ** 2 + 4 * ratio * from_pilot)) / 2
    return np.minimum(equal, reciprocal), np.maximum(equal, reciprocal)
