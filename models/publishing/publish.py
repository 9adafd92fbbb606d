from typing import Any

import pyarrow as pa

from liftwell.publishing.publish import publish_if_whole
from liftwell.workspace import active_workspace


def model(dbt: Any, session: Any) -> pa.Table:
    """One row: the build, and whether it was published."""
    tables = dbt.ref("liftwell", "published_tables").to_arrow_table().to_pylist()
    return publish_if_whole(active_workspace(), session, tables)
