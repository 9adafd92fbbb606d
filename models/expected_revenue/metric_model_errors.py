from typing import Any

import pyarrow as pa

from liftwell.expected_revenue import block_of
from liftwell.workspace import active_workspace
from stats_py.expected_revenue.backtest import model_errors


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment on expected revenue: the error that widens its intervals, or why it has no model."""
    return model_errors(
        dbt.ref("liftwell", "revenue_versions")
        .select("unnest(experiments) as experiment, reason, detail")
        .to_arrow_table(),
        dbt.ref("liftwell", "inferred_expected_revenue_proxies").to_arrow_table(),
        block_of(active_workspace()).neutral_margin,
    )
