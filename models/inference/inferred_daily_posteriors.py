from typing import Any

import pyarrow as pa

from stats_py.tables.posteriors import posteriors_by


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per declared experiment, metric, date and variant."""
    return posteriors_by(
        dbt.ref("liftwell", "inferred_daily_results").to_arrow_table(),
        dbt.ref("liftwell", "inferred_priors").to_arrow_table(),
        by=["date"],
    )
