from typing import Any

import pyarrow as pa

from stats_py.tables.experiments import experiments


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per declared experiment."""
    return experiments(
        dbt.ref("liftwell", "experiment_facts").to_arrow_table(),
        dbt.ref("liftwell", "inferred_experiment_results").to_arrow_table(),
        dbt.ref("liftwell", "inferred_experiment_health").to_arrow_table(),
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
    )
