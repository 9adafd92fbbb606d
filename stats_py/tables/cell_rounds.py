"""The `cell_rounds` table."""

import json

import pyarrow as pa

from stats_py.tables.arms import METRIC_KEYS
from stats_py.tables.columns import columns_of, to_table
from stats_py.tables.comparisons import Design
from stats_py.tables.grids import place_cells, read_grids
from stats_py.tables.verdicts import withholding_reasons

_SCHEMA = pa.schema(
    dict.fromkeys([*METRIC_KEYS, "levels"], pa.string())
    | dict.fromkeys(["round", "units", "nonzero_units"], pa.int64())
    | dict.fromkeys(["adjusted_mean", "arm_standard_error"], pa.float64())
)


def cell_rounds(moments: pa.Table, design: Design, facts: pa.Table) -> pa.Table:
    """One row per experiment, metric, round and tested cell."""
    rows = [
        row
        | {"round": row["period"] + 1, "levels": json.dumps(grid.by_factor(row["cell"]), ensure_ascii=False)}
        for grid in read_grids(place_cells(moments, design), design, facts)
        for row in grid.rounds.to_pylist()
    ]
    table = pa.Table.from_pylist(rows, _SCHEMA)
    return to_table(columns_of(table) | {"reason": withholding_reasons(table, design.health, "all", "cells")})
