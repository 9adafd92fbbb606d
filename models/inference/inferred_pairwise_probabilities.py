from typing import Any

import pyarrow as pa

from stats_py.tables.posterior_details import pairwise_probabilities


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per experiment, metric and ordered pair of leading variants."""
    return pairwise_probabilities(dbt.ref("liftwell", "inferred_posteriors").to_arrow_table())
