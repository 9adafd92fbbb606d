from typing import Any

import pyarrow as pa

from liftwell.expected_revenue.versions import settle_versions
from liftwell.expected_revenue.warehouse import Warehouse
from liftwell.workspace import active_workspace


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per stored model version, or one that says why there is none. Trains on first need."""
    relations = {
        "trials": dbt.ref("liftwell", "trials"),
        "activity": dbt.ref("liftwell", "trial_activity"),
        "reach": dbt.ref("liftwell", "feed_reach"),
    }
    return settle_versions(active_workspace(), Warehouse(session, relations))
