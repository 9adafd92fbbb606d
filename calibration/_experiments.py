"""Sending simulated cells through the same functions that build the result tables."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from stats_py.arrays import Flags, Floats
from stats_py.tables.columns import Columns, equals, floats, sort_rows, to_table
from stats_py.tables.comparisons import Design, compare_with_control
from stats_py.tables.results import daily_results
from stats_py.tables.samples import METRIC_DEFAULTS, broadcast_table, moments_of_summary

FIRST_DAY = np.datetime64("2025-03-01")
BATCH = 500


def design_of(runs: int, arms: int, **settings: Any) -> Design:
    """Return one experiment per run, whose variant 0 is the control."""
    experiment, variant = np.arange(runs)[:, None], np.arange(arms)
    plan = {"variant": variant, "position": variant, "is_control": variant == 0}
    return Design(
        broadcast_table({"experiment": experiment, "metric": 0, **METRIC_DEFAULTS, **settings}),
        broadcast_table({"experiment": experiment, **plan}),
    )


def moments_table(cells: Columns, **keys: Any) -> tuple[pa.Table, int, int]:
    """Return the table of cells whose first axis is the run and last the variant, and those two sizes."""
    runs, *middle, arms = np.broadcast_shapes(*map(np.shape, cells.values()))
    experiment = np.arange(runs).reshape(runs, *[1] * len(middle), 1)
    keys = {"experiment": experiment, "metric": 0, "variant": np.arange(arms), "period": 0, **keys}
    return broadcast_table(keys | cells), runs, arms


class Results:
    """The treatments' result columns, with one row per run."""

    def __init__(self, table: pa.Table, runs: int) -> None:
        self.table = sort_rows(table.filter(table["is_control"].to_numpy() == 0), ["experiment"])
        self.runs = runs

    def __getitem__(self, column: str) -> Floats:
        return floats(self.table, column).reshape(self.runs, -1)

    def says(self, *verdicts: str) -> Flags:
        """Whether any row of the run has one of the verdicts."""
        return self.rows_say(*verdicts).sum(axis=1) > 0

    def rows_say(self, *verdicts: str) -> Flags:
        return equals(self.table, "verdict", *verdicts).reshape(self.runs, -1)

    @property
    def is_called(self) -> Flags:
        return self.says("better", "worse")

    def covers(self, lift: float) -> Flags:
        return (self["lift_low"] <= lift) & (lift <= self["lift_high"])


def analyse(cells: Columns, keys: Columns | None = None, **settings: Any) -> Results:
    """Judge finished experiments, looked at once unless the settings say otherwise."""
    moments, runs, arms = moments_table(cells, **(keys or {}))
    design = design_of(runs, arms, **settings)
    return Results(to_table(compare_with_control(design.read(moments), design)), runs)


def watch_daily(cells: Columns, **settings: Any) -> Results:
    """Judge cumulative cells, by run, day and variant, at the end of every day."""
    days = FIRST_DAY + np.arange(np.shape(cells["mean_y"])[1])[:, None]
    moments, runs, arms = moments_table(cells, date=days)
    return Results(daily_results(moments, design_of(runs, arms, sequential=True, **settings)), runs)


def in_batches(draw: Callable[[int], Columns], runs: int) -> Columns:
    """Draw unit-level data a few runs at a time, keeping only its moments."""
    batches = [draw(min(BATCH, runs - done)) for done in range(0, runs, BATCH)]
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def spend(rng: np.random.Generator, buyers: np.ndarray, sigma: float = 1.0) -> Floats:
    """Return the sum of lognormal orders and of their squares, stacked, for cells with that many buyers."""
    cell = np.repeat(np.arange(buyers.size), buyers.ravel())
    amount = rng.lognormal(0, sigma, len(cell))
    return np.stack([np.bincount(cell, amount**power, buyers.size).reshape(buyers.shape) for power in (1, 2)])


def moments_of_spend(sums: Floats, buyers: np.ndarray, units: np.ndarray) -> Columns:
    mean = sums[0] / units
    return moments_of_summary(units, mean, (sums[1] - units * mean**2) / (units - 1), buyers)
