from typing import Any

import pyarrow as pa

from stats_py.tables.comparisons import Design
from stats_py.tables.factor_effects import factor_effects


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, metric, term and level."""
    design = Design(
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
        dbt.ref("liftwell", "experiment_variants").to_arrow_table(),
        dbt.ref("liftwell", "inferred_experiment_health").to_arrow_table(),
    )
    return factor_effects(
        dbt.ref("liftwell", "cell_moments").to_arrow_table(),
        design,
        dbt.ref("liftwell", "experiment_facts").to_arrow_table(),
    )
