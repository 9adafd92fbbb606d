from typing import Any

import pyarrow as pa

from liftwell.staged_files import list_staged_files
from liftwell.workspace import active_workspace


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per Parquet file that the feeds are read from."""
    return list_staged_files(active_workspace(), session)
