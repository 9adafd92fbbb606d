from typing import Any

import pyarrow as pa

from stats_py.expected_revenue.backtest import rank_proxies


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per proxy."""
    return rank_proxies(dbt.ref("liftwell", "inferred_expected_revenue_backtests").to_arrow_table())
