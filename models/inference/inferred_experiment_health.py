from typing import Any

import pyarrow as pa

from liftwell.event_mentions import names_to_check
from liftwell.workspace import active_workspace
from stats_py.tables.comparisons import Design
from stats_py.tables.health import experiment_health


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment and check."""
    design = Design(
        dbt.ref("liftwell", "experiment_metrics").to_arrow_table(),
        dbt.ref("liftwell", "experiment_variants").to_arrow_table(),
    )
    return experiment_health(
        dbt.ref("liftwell", "experiment_facts").to_arrow_table(),
        dbt.ref("liftwell", "experiment_enrolment").to_arrow_table(),
        dbt.ref("liftwell", "variant_moments").to_arrow_table(),
        design,
        dbt.ref("liftwell", "inferred_novelty_results").to_arrow_table(),
        dbt.ref("liftwell", "overlap_moments").to_arrow_table(),
        names_to_check(active_workspace(), dbt.ref("liftwell", "feed_names").to_arrow_table()),
    )
