"""Reading `cell_moments` into one fitted grid per multivariate experiment and metric."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from stats_py.alarms import ALARM, alarm_p_value
from stats_py.arms import MIN_NONZERO, MIN_UNITS
from stats_py.arrays import Ints
from stats_py.groups import group_sum
from stats_py.multivariate.model import FactorModel, Observations, fit_factor_model
from stats_py.proportions import ProportionComparison
from stats_py.tables.arms import METRIC_KEYS, estimate_arms
from stats_py.tables.columns import equals, find_rows, flags, floats, ints, texts
from stats_py.tables.comparisons import Design

HOLDOUT, UNPLACED = "holdout", "unplaced"
MISSING = "unknown"
MOST_LEVELS = 300


@dataclass(frozen=True)
class Grid:
    """The factor model of one metric. `rounds` holds the estimate of each `cell` (a key) in each `period`."""

    factors: list[str]
    rounds: pa.Table

    @cached_property
    def levels(self) -> list[list[str]]:
        """Each factor's levels that have an estimate."""
        tested = [json.loads(cell) for cell in set(texts(self.rounds, "cell"))]
        return [sorted({cell[factor] for cell in tested}) for factor in range(len(self.factors))]

    @cached_property
    def observed(self) -> Observations:
        return self.observations(self.rounds, ints(self.rounds, "period"))

    @cached_property
    def fault(self) -> str | None:
        """Why no model can be fitted."""
        if not self.rounds.num_rows:
            return "no_units"
        if sum(map(len, self.levels)) > MOST_LEVELS:
            return "too_many_levels"
        variance = self.observed.variance_of_mean()
        if np.isnan(variance).any():
            return "too_few_units"
        return None if variance.all() else "zero_variance"

    @cached_property
    def model(self) -> FactorModel:
        return fit_factor_model(tuple(map(len, self.levels)), self.observed)

    @property
    def is_too_early(self) -> bool:
        """Whether some level is still too small for the normal approximation."""
        observed = self.observed
        fewest = min(np.bincount(levels, observed.units).min() for levels in observed.cells.T)
        return (
            fewest < MIN_UNITS or fewest * observed.nonzero_units.sum() / observed.units.sum() < MIN_NONZERO
        )

    def observations(self, estimates: pa.Table, rounds: Ints) -> Observations:
        numbers = [{level: number for number, level in enumerate(levels)} for levels in self.levels]
        cells = [
            [number[level] for number, level in zip(numbers, json.loads(cell), strict=True)]
            for cell in texts(estimates, "cell")
        ]
        units = floats(estimates, "units")
        return Observations(
            np.array(cells, dtype=np.int64).reshape(-1, len(self.factors)),
            rounds,
            units,
            floats(estimates, "nonzero_units"),
            floats(estimates, "adjusted_mean"),
            floats(estimates, "arm_standard_error") ** 2 * units,
        )

    def names(self, cell: Ints) -> list[str]:
        return [levels[number] for levels, number in zip(self.levels, cell, strict=True)]

    def by_factor(self, key: str) -> dict[str, str]:
        return dict(zip(self.factors, json.loads(key), strict=True))


@dataclass(frozen=True)
class MetricGrid(Grid):
    """`settings` is the metric's row of `experiment_metrics`; `cells` holds estimates over all rounds."""

    settings: pa.Table
    cells: pa.Table

    @cached_property
    def has_response_bias(self) -> bool:
        """Whether some level changes who has a value of a `first` metric, against the rest of its factor."""
        if not equals(self.settings, "type", "first")[0] or flags(self.settings, "is_clustered")[0]:
            return False
        units, visitors = floats(self.cells, "units"), floats(self.cells, "visitors")
        for levels in zip(*map(json.loads, texts(self.cells, "cell")), strict=True):
            level = np.unique(levels, return_inverse=True)[1]
            answers, asked = group_sum(units, level), group_sum(visitors, level)
            rates = ProportionComparison(answers, asked, units.sum() - answers, visitors.sum() - asked)
            if (alarm_p_value(rates.z, asked) < ALARM).any():
                return True
        return False


def cell_key(levels: Sequence[str]) -> str:
    return json.dumps(list(levels))


def place_cells(moments: pa.Table, design: Design) -> pa.Table:
    """Replace `levels` by `cell`: a key of the levels, `holdout`, or `unplaced` where a level is missing.

    The control is a holdout when it has no levels, or one cell whose levels no other variant has, such
    as "none" for every factor. Alone in that, it could not tell the factors apart.
    """
    controls = design.variants.filter(flags(design.variants, "is_control"))
    is_control = find_rows(moments, controls, ["experiment", "variant"]) >= 0
    experiments, all_levels = texts(moments, "experiment"), moments["levels"].to_pylist()
    rows = [
        (*row, levels or [MISSING]) for *row, levels in zip(experiments, is_control, all_levels, strict=True)
    ]
    treated = {(name, *level) for name, control, levels in rows if not control for level in enumerate(levels)}
    control_cells = Counter(
        name for name, _ in {(name, tuple(levels)) for name, control, levels in rows if control}
    )

    def place(name: str, is_control: bool, levels: list[str]) -> str:
        is_shared = any((name, *level) in treated for level in enumerate(levels))
        stands_apart = len(levels) > 1 and control_cells[name] == 1 and not is_shared
        if is_control and (stands_apart or set(levels) == {MISSING}):
            return HOLDOUT
        return UNPLACED if MISSING in levels else cell_key(levels)

    cells = pa.array([place(*row) for row in rows], pa.string())
    return moments.drop_columns("levels").append_column("cell", cells)


def read_grids(placed: pa.Table, design: Design, facts: pa.Table) -> Iterator[MetricGrid]:
    """Yield the grid of every multivariate experiment and metric, in order."""
    factors = dict(zip(texts(facts, "experiment"), facts["factors"].to_pylist(), strict=True))
    tests = design.numeric_metrics
    in_grid = placed.filter(~equals(placed, "cell", HOLDOUT, UNPLACED))
    owner = find_rows(in_grid, tests, METRIC_KEYS)
    for row, experiment in enumerate(texts(tests, "experiment")):
        if factors.get(experiment):
            settings, moments = tests.slice(row, 1), in_grid.filter(owner == row)
            rounds = estimate_arms(moments, settings, by=["period"], arm="cell")
            rounds = rounds.filter(np.isfinite(floats(rounds, "adjusted_mean")))
            yield MetricGrid(
                factors[experiment], rounds, settings, estimate_arms(moments, settings, arm="cell")
            )
