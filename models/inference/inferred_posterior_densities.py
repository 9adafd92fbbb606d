from typing import Any

import pyarrow as pa

from stats_py.tables.posterior_details import posterior_densities


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, metric, leading variant and point of its curve."""
    return posterior_densities(dbt.ref("liftwell", "inferred_posteriors").to_arrow_table())
