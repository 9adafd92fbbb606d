"""Real cumulative snapshots of ASOS's tests (Liu, Cardoso, Couturier and McCoy, NeurIPS 2021; CC BY 4.0).

The truth is unknown here. The check shows what the verdict keeps of the final test's finds, and how soon.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
from numpy.random import Generator

from calibration import Measurement, check
from calibration._experiments import FIRST_DAY, design_of
from stats_py.groups import group_argmax, group_sum
from stats_py.missing import only
from stats_py.tables.columns import equals, flags, floats, ints, sort_rows
from stats_py.tables.results import daily_results
from stats_py.tables.samples import broadcast_table, moments_of_summary

# Each treatment is a test of its own, as in the counts that it is compared with.
SNAPSHOTS = """
    select
        *,
        dense_rank() over (order by experiment_id, variant_id) - 1 as test,
        row_number() over (partition by experiment_id, variant_id order by time_since_start) as look,
        time_since_start / max(time_since_start) over (partition by experiment_id, variant_id) as elapsed
    from read_csv(?, types = {experiment_id: varchar})
    where metric_id = 1
    order by test, look
"""


@check(quick=False)
def snapshots(_rng: Generator, _runs: int) -> Iterator[Measurement]:
    if not (folder := os.environ.get("LIFTWELL_REFERENCE_DATA")):
        return
    path = Path(folder, "asos", "asos_digital_experiments_dataset.csv.gz")
    relation = duckdb.sql(SNAPSHOTS, params=[str(path)])
    assert relation is not None
    data = relation.to_arrow_table()
    units, mean, variance = (
        np.column_stack([floats(data, f"{name}_{arm}") for arm in "ct"])
        for name in ("count", "mean", "variance")
    )
    test, elapsed = ints(data, "test"), floats(data, "elapsed")
    tests, is_last = int(test.max()) + 1, elapsed == 1
    keys = {"experiment": test[:, None], "metric": 0, "variant": [0, 1], "period": 0}
    cells = moments_of_summary(units, mean, variance, np.rint(units * mean))
    moments = broadcast_table(keys | cells | {"date": FIRST_DAY + ints(data, "look")[:, None]})
    design = design_of(tests, 2, sequential=True, planned_visitors=units[is_last].sum(axis=1, keepdims=True))
    daily = daily_results(moments, design)
    daily = sort_rows(daily.filter(~flags(daily, "is_control")), ["experiment", "date"])

    is_called, is_naive = equals(daily, "verdict", "better", "worse"), floats(daily, "classic_p_value") < 0.05
    first_call = group_argmax(only(is_called, -elapsed), test)
    when = elapsed[first_call[first_call >= 0]]

    def count(
        setting: str, figure: str, value: float, low: float = -np.inf, high: float = np.inf
    ) -> Measurement:
        return Measurement(setting, figure, float(value), tests, low=low, high=high, style=".0f")

    yield count("Metric 1, textbook test at the end", "verdicts", is_naive[is_last].sum(), low=26, high=26)
    yield count(
        "Textbook test at every snapshot", "verdicts", (group_sum(is_naive, test) > 0).sum(), low=46, high=46
    )
    yield count("Liftwell at every snapshot", "verdicts", len(when))
    yield count("The same", "that the textbook test has at the end", is_naive[is_last][first_call >= 0].sum())
    yield count("The same", "reached before the end", (when < 1).sum())
    yield Measurement(
        "Those early verdicts", "median share of the duration", np.median(when[when < 1]), tests, style=".0%"
    )
