from typing import Any

import pyarrow as pa

from stats_py.tables.categories import category_results
from stats_py.tables.comparisons import Design


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, category metric, variant and category."""
    design = Design(
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
        dbt.ref("liftwell", "experiment_variants").to_arrow_table(),
        dbt.ref("liftwell", "inferred_experiment_health").to_arrow_table(),
    )
    return category_results(dbt.ref("liftwell", "category_counts").to_arrow_table(), design)
