"""The robust estimators and the test of category mixes."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from calibration import Measurement, check, false_positives, rate
from calibration._experiments import Results, design_of, in_batches, moments_table
from stats_py.arrays import Floats
from stats_py.tables.categories import category_results
from stats_py.tables.columns import Columns, equals
from stats_py.tables.robust import robust_results
from stats_py.tables.samples import moments_of, robust_statistics_of

UNITS = 1000


@check()
def estimators(rng: Generator, runs: int) -> Iterator[Measurement]:
    def simulate(runs: int, lift: float) -> dict[str, Results]:
        def draw(size: int) -> Columns:
            values = rng.lognormal(size=(size, 2, UNITS)) * [[1], [1 + lift]]
            cap = np.quantile(values, 0.99, axis=(1, 2), keepdims=True)
            ranks = robust_statistics_of(values, 0, cap)
            return moments_of(values) | {name: column.swapaxes(1, 2) for name, column in ranks.items()}

        drawn = in_batches(draw, runs)
        statistics = {name: column for name, column in drawn.items() if column.ndim == 3}
        moments = {name: column for name, column in drawn.items() if column.ndim == 2}
        design = design_of(runs, 2, robust=True)
        table = robust_results(moments_table(statistics)[0], moments_table(moments)[0], design)
        shown = ("winsorized", "trimmed", "median", "p90", "trimean")
        return {name: Results(table.filter(equals(table, "estimator", name)), runs) for name in shown}

    null, lifted = simulate(runs, 0), simulate(runs, 0.3)
    for name in null:
        setting = f"Lognormal, 1,000 an arm: {name}"
        if name in ("winsorized", "trimmed"):
            yield false_positives(setting, null[name].is_called)
        else:
            yield rate(setting, "false positives", null[name].is_called, 0.03, 0.06)
        yield rate(f"{setting}, lift 30%", "power", lifted[name].says("better"), low=0.85)
        # A cap that the arms share takes more from the higher one, so the capped lift is not 30%.
        if name != "winsorized":
            yield rate(f"{setting}, lift 30%", "coverage", lifted[name].covers(0.3), 0.94, 0.97)


@check(quick=False)
def category_mix(rng: Generator, runs: int) -> Iterator[Measurement]:
    mix, runs = np.array([0.8, 0.1, 0.05, 0.03, 0.015, 0.005]), runs // 5

    def is_ever_different(treatment_mix: Floats) -> np.ndarray:
        counts = rng.multinomial(100, [mix, treatment_mix], (runs, 14, 2)).cumsum(axis=1).swapaxes(2, 3)
        looks = []
        for day in range(14):
            table = moments_table({"units": counts[:, day]}, category=np.arange(6)[:, None])[0]
            design = design_of(runs, 2, sequential=True, is_final=day == 13, planned_visitors=2800)
            looks.append(Results(category_results(table, design), runs).says("different"))
        return np.sum(looks, axis=0) > 0

    yield rate("6 categories, 14 looks at 2,800", "false positives", is_ever_different(mix), high=0.06)
    moved = is_ever_different(mix + np.array([0, -0.04, 0.04, 0, 0, 0]))
    yield rate("The same, 4 points move between two", "power", moved, low=0.9)
