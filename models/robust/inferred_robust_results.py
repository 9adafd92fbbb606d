from typing import Any

import pyarrow as pa

from stats_py.tables.comparisons import Design
from stats_py.tables.robust import robust_results


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, robust metric, variant and estimator."""
    design = Design(
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
        dbt.ref("liftwell", "experiment_variants").to_arrow_table(),
        dbt.ref("liftwell", "inferred_experiment_health").to_arrow_table(),
    )
    return robust_results(
        dbt.ref("liftwell", "robust_statistics").to_arrow_table(),
        dbt.ref("liftwell", "variant_moments").to_arrow_table(),
        design,
        dbt.ref("liftwell", "metric_caps").to_arrow_table(),
    )
