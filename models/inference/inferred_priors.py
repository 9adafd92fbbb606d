from typing import Any

import pyarrow as pa

from liftwell.sql import literal
from liftwell.workspace import active_workspace
from stats_py.tables.past_arms import past_arms
from stats_py.tables.priors import fit_priors


def model(dbt: Any, session: Any) -> pa.Table:
    """One row per declared experiment and metric."""
    zone = literal(active_workspace().settings.timezone)
    history = dbt.ref("liftwell", "history").select(
        f"*, timezone({zone}, timezone('UTC', ended_at))::date as _ended_on"
    )
    metrics = dbt.ref("liftwell", "experiment_metrics").to_arrow_table()
    facts = dbt.ref("liftwell", "experiment_facts").to_arrow_table()
    results = dbt.ref("liftwell", "inferred_experiment_results").to_arrow_table()
    health = dbt.ref("liftwell", "inferred_experiment_health").to_arrow_table()
    return fit_priors(past_arms(results, metrics, facts, health, history.to_arrow_table()), metrics, facts)
