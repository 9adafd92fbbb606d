"""Bandits run day by day, through the functions that build the result tables."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from calibration import Measurement, check, rate
from calibration._experiments import Results, design_of, moments_table
from stats_py.arrays import Flags, Floats
from stats_py.tables.allocations import allocations
from stats_py.tables.columns import Columns, floats, ints, to_table
from stats_py.tables.comparisons import compare_with_control
from stats_py.tables.samples import broadcast_table, moments_of_counts

DAYS, DAILY_VISITORS = 28, 1500


def run_bandits(rng: Generator, runs: int, rates: Floats) -> tuple[Floats, Flags, Flags]:
    """Return each run's visitors by arm, and whether it ever said better or worse, and better."""
    arms = rates.shape[1]
    design = design_of(runs, arms, type="conversion", sequential=True, is_bandit=True, is_final=False)
    keys: Columns = {"experiment": np.arange(runs)[:, None], "metric": 0}
    priors = broadcast_table(keys | {"rate_alpha": np.nan, "rate_beta": np.nan})
    settings = keys | {
        "variant": np.arange(arms),
        "dimension": np.array(None),
        "floor": 0.1,
        "retire": True,
        "planned_weight": 1 / arms,
    }
    weights = np.full((runs, arms), 1 / arms)
    visitors, successes = np.zeros((2, runs, DAYS, arms), dtype=np.int64)
    is_called, is_better = np.zeros((2, runs), dtype=bool)
    for day in range(DAYS):
        visitors[:, day] = rng.multinomial(DAILY_VISITORS, weights / weights.sum(axis=1, keepdims=True))
        successes[:, day] = rng.binomial(visitors[:, day], rates[day])
        cells = moments_of_counts(successes[:, : day + 1], visitors[:, : day + 1])
        moments = moments_table(cells, period=np.arange(day + 1)[:, None])[0]
        results = to_table(
            compare_with_control(design.read(moments.filter(ints(moments, "units") > 0)), design)
        )
        is_called |= Results(results, runs).is_called
        is_better |= Results(results, runs).says("better")
        bandits = broadcast_table(settings | {"current_weight": weights})
        weights = floats(allocations(bandits, results, None, priors), "weight").reshape(runs, arms)
    return visitors.sum(axis=1), is_called, is_better


@check(quick=False)
def bandit(rng: Generator, runs: int) -> Iterator[Measurement]:
    runs //= 5
    drifting = np.linspace(0.03, 0.045, DAYS)[:, None] * np.ones(3)
    is_called = run_bandits(rng, runs, drifting)[1]
    yield rate("28 days of 1,500 visitors, 3 equal arms, 50% drift", "false positives", is_called, high=0.05)

    rates = np.array([0.03, 0.03, 0.04])
    visitors, _, is_better = run_bandits(rng, runs, np.tile(rates, (DAYS, 1)))
    shortfall = rates.max() - rates
    regret = (visitors @ shortfall).mean() / (DAYS * DAILY_VISITORS * shortfall.mean())
    yield Measurement(
        "Rates of 3%, 3% and 4%", "regret over an even split's", regret, runs, high=0.5, style=".2f"
    )
    yield rate("Rates of 3%, 3% and 4%", "power", is_better, low=0.1)
