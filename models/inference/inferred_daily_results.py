from typing import Any

import pyarrow as pa

from stats_py.tables.comparisons import Design
from stats_py.tables.results import daily_results


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, metric, variant and date."""
    design = Design(
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
        dbt.ref("liftwell", "experiment_variants").to_arrow_table(),
        dbt.ref("liftwell", "inferred_experiment_health").to_arrow_table(),
        dbt.ref("liftwell", "model_errors").to_arrow_table(),
    )
    return daily_results(dbt.ref("liftwell", "daily_moments").to_arrow_table(), design)
