from typing import Any

import pyarrow as pa

from stats_py.expected_revenue.backtest import compare_lifts


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per matured experiment, treatment and proxy."""
    return compare_lifts(dbt.ref("liftwell", "backtest_moments").to_arrow_table())
