"""Made-up pilots put to the placebo test, and the lift that it takes for the test to find them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.missing import divide
from stats_py.pilots.comparison import Outcome
from stats_py.pilots.placebos import TINY, critical_rank, log_error, placebo_p_values, rivalled_between


class Runs(NamedTuple):
    """One method at one past launch: each run's log error, and its placebos as runs x placebos.

    `shared` is the share of each placebo's sales that the run's own stores made.
    """

    errors: Floats
    placebo_ratios: Floats
    shared: Floats

    @classmethod
    def among(cls, placebos: Ints, outcome: Outcome, count: int) -> Self:
        """Take the first `count` placebos as runs, each to be tested against the rest."""
        # Numbered anew, so that a large chain's other stores take no room.
        placebos = np.unique(placebos, return_inverse=True)[1].reshape(placebos.shape)
        groups, ratios, sold = placebos[:count], outcome.ratios(), outcome.actual[0]
        in_run, shares = (np.zeros((len(rows), placebos.max() + 1)) for rows in (groups, placebos))
        np.put_along_axis(in_run, groups, 1.0, axis=1)
        np.put_along_axis(shares, placebos, np.nan_to_num(divide(sold, sold.sum(axis=1)[:, None])), axis=1)
        shared = in_run @ shares.T
        is_itself = np.isclose(shared, 1)
        return cls(log_error(ratios[:count]), np.where(is_itself, np.nan, ratios), shared)

    def p_values(self, lift: float) -> Floats:
        """Inject a lift. No counterfactual reads its own group's pilot period, so nothing is refitted."""
        placebos = log_error(self.placebo_ratios * (1 + lift * self.shared))
        return placebo_p_values(self.errors + np.log1p(lift), placebos)

    def least_lifts(self, alpha: float) -> Floats:
        """Return, for each run with data, the lift above which it is found; infinite if there is none."""
        ran = ~np.isnan(self.errors)
        ratio, placebos = np.exp(self.errors[ran, None]), np.maximum(self.placebo_ratios[ran], TINY)
        lows, _ = rivalled_between(ratio, placebos, placebos * np.clip(self.shared[ran], 0, 1))
        rank = critical_rank((~np.isnan(placebos)).sum(axis=1), alpha)
        low = np.sort(lows, axis=1)[np.arange(len(rank)), np.clip(rank - 1, 0, None)]  # NaN sorts last
        # A lift multiplies the run's interval, and is found once the lower end passes 1.
        return np.where((rank >= 1) & (low > 0), divide(1, low) - 1, np.inf)


def lifts_found(launches: Sequence[Runs], alpha: float, betas: Sequence[float]) -> list[float | None]:
    """Return the lift that the test misses in each share `beta` of the runs; None if no lift will do.

    A multiple of the error's spread falls short of it: errors have long tails, and placebos that hold some of a
    pilot's stores rise with it.
    """
    least = np.concatenate([launch.least_lifts(alpha) for launch in launches])
    lifts = np.quantile(least, 1 - np.array(betas), method="higher")
    # Exactly at a run's least lift, rounding would decide whether it is found.
    return [float(lift) + TINY if 0 < lift < np.inf else None for lift in lifts]


def error_sd(launches: Sequence[Runs]) -> float:
    """Return the root mean square of the runs' log errors; NaN if none has data."""
    errors = np.concatenate([np.empty(0), *(launch.errors for launch in launches)])
    return float(np.sqrt(divide(np.nansum(np.square(errors)), (~np.isnan(errors)).sum())))
