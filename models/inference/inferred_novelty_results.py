from typing import Any

import pyarrow as pa

from stats_py.tables.comparisons import Design
from stats_py.tables.novelty import novelty_results


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, primary metric, span of days and variant."""
    design = Design(
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
        dbt.ref("liftwell", "experiment_variants").to_arrow_table(),
    )
    return novelty_results(
        dbt.ref("liftwell", "novelty_moments").to_arrow_table(),
        dbt.ref("liftwell", "variant_moments").to_arrow_table(),
        design,
    )
