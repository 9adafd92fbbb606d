"""Building on Spark: it reduces the large tables, and DuckDB does the rest."""

import os

STEP_VARIABLE = "LIFTWELL_SPARK_STEP"  # also read by macros/hand_off.sql
SCRATCH_FOLDER = "spark"  # in the workspace's cache, and emptied by every Spark build


def is_spark_build() -> bool:
    """Whether this dbt run, on either engine, is a step of a Spark build."""
    return STEP_VARIABLE in os.environ
