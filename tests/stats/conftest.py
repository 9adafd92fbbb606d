import numpy as np
import pyarrow as pa
import pytest

from stats_py.tables.comparisons import Design
from stats_py.tables.results import experiment_results
from stats_py.tables.samples import METRIC_DEFAULTS, broadcast_table, moments_of


class Tables:
    """Builds the input tables of an experiment `e` whose control is its first variant."""

    @staticmethod
    def moments(cells, **keys):
        """`cells` maps a variant to its units' values, or to its moment columns."""
        keys = {"experiment": "e", "metric": "m", "period": 0, **keys}
        return pa.concat_tables(
            broadcast_table(keys | {"variant": name} | (cell if isinstance(cell, dict) else moments_of(cell)))
            for name, cell in cells.items()
        )

    @staticmethod
    def design(variants="AB", weight=np.nan, period=0, **settings):
        position = np.arange(len(variants))
        plan = {"variant": list(variants), "position": position, "is_control": position == 0}
        return Design(
            broadcast_table({"experiment": "e", "metric": "m", **METRIC_DEFAULTS, **settings}),
            broadcast_table({"experiment": "e", "period": period, "weight": weight, **plan}),
        )

    def results(self, cells, **settings):
        """Return the result rows by variant."""
        table = experiment_results(self.moments(cells), self.design(**{"variants": list(cells), **settings}))
        return {row["variant"]: row for row in table.to_pylist()}

    def compare(self, control, treatment, **settings):
        return self.results({"A": control, "B": treatment}, **settings)["B"]


@pytest.fixture(scope="session")
def tables():
    return Tables()
