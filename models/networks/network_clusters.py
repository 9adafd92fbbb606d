from typing import Any

import duckdb
import pyarrow as pa

from liftwell.networks.settle import settle_clusters
from liftwell.workspace import active_workspace


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per network experiment and person, with the cluster they were assigned by."""
    try:
        last_offered = session.sql(f'from "{dbt.this.database}"."{dbt.this.schema}".visitor_clusters')
    except duckdb.CatalogException:
        last_offered = None
    return settle_clusters(
        active_workspace().root,
        session,
        dbt.ref("liftwell", "network_experiments").to_arrow_table(),
        dbt.ref("liftwell", "network_exposures"),
        dbt.ref("liftwell", "propagated_clusters"),
        last_offered,
    )
