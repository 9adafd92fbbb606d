from typing import Any

import pyarrow as pa

from stats_py.expected_revenue.health import cohort_health


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per week of trial starts and segment."""
    return cohort_health(dbt.ref("liftwell", "revenue_cohorts").to_arrow_table())
