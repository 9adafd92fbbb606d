from typing import Any

import pyarrow as pa

from liftwell.expected_revenue.scoring import NO_SCORES, score_pending
from liftwell.expected_revenue.warehouse import Warehouse
from liftwell.workspace import active_workspace


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per model version and trial, with a list of its scores from day 1."""
    relations = {
        "wanted": dbt.ref("liftwell", "trials_to_score"),
        "activity": dbt.ref("liftwell", "trial_activity"),
        "earlier": session.sql(f"from {dbt.this}" if dbt.is_incremental else NO_SCORES),
    }
    return score_pending(active_workspace(), Warehouse(session, relations))
