from typing import Any

import pyarrow as pa

from liftwell.bandits.schedule import bandit_settings
from liftwell.workspace import active_workspace
from stats_py.tables.allocations import BANDITS, allocations


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per bandit, segment and variant."""
    return allocations(
        pa.Table.from_pylist(bandit_settings(active_workspace()), BANDITS),
        dbt.ref("liftwell", "inferred_experiment_results").to_arrow_table(),
        dbt.ref("liftwell", "inferred_segment_results").to_arrow_table(),
        dbt.ref("liftwell", "inferred_priors").to_arrow_table(),
    )
