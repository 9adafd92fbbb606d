from typing import Any

import pyarrow as pa
from dbt.flags import get_flags

from liftwell.pilots.protocol import judge_pilots, open_chain
from liftwell.workspace import active_workspace


def model(dbt: Any, _session: Any) -> pa.Table:
    """One row per pilot, with a list for each of its result tables."""
    workspace = active_workspace()
    chain = open_chain(
        workspace,
        dbt.ref("liftwell", "store_days"),
        dbt.ref("liftwell", "store_panel"),
        dbt.ref("liftwell", "store_metric_values"),
        dbt.ref("liftwell", "stores"),
    )
    return judge_pilots(workspace, chain, reuses=not get_flags().FULL_REFRESH)
