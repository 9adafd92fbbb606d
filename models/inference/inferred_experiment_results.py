from typing import Any

import pyarrow as pa

from stats_py.tables.comparisons import Design
from stats_py.tables.results import experiment_results


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, metric and variant."""
    design = Design(
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
        dbt.ref("liftwell", "experiment_variants").to_arrow_table(),
        dbt.ref("liftwell", "inferred_experiment_health").to_arrow_table(),
        dbt.ref("liftwell", "model_errors").to_arrow_table(),
    )
    return experiment_results(
        dbt.ref("liftwell", "variant_moments").to_arrow_table(),
        design,
        dbt.ref("liftwell", "inferred_daily_results").to_arrow_table(),
        dbt.ref("liftwell", "metric_caps").to_arrow_table(),
        dbt.ref("liftwell", "slot_counts").to_arrow_table(),
    )
