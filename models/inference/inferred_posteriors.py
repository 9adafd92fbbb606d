from typing import Any

import pyarrow as pa

from stats_py.tables.posteriors import posteriors


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per declared experiment, metric and variant."""
    return posteriors(
        dbt.ref("liftwell", "inferred_experiment_results").to_arrow_table(),
        dbt.ref("liftwell", "inferred_priors").to_arrow_table(),
    )
