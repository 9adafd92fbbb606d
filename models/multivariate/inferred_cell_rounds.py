from typing import Any

import pyarrow as pa

from stats_py.tables.cell_rounds import cell_rounds
from stats_py.tables.comparisons import Design


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, metric, round and tested cell."""
    design = Design(
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
        dbt.ref("liftwell", "experiment_variants").to_arrow_table(),
        dbt.ref("liftwell", "inferred_experiment_health").to_arrow_table(),
    )
    return cell_rounds(
        dbt.ref("liftwell", "cell_moments").to_arrow_table(),
        design,
        dbt.ref("liftwell", "experiment_facts").to_arrow_table(),
    )
