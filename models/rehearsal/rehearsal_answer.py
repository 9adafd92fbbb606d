from typing import Any

import pyarrow as pa

from liftwell.planning.request import current_request
from liftwell.planning.run import save_answer
from liftwell.workspace import active_workspace
from stats_py.tables.planning import Aim, detectable_lifts
from stats_py.tables.validation import metric_validation


def model(dbt: Any, session: Any) -> pa.Table:
    """The table that was asked for. It is saved outside the warehouse, for every later build to publish."""
    request = current_request()
    aim = Aim(request.lift, request.power, request.variants)
    spans = dbt.ref("liftwell", "rehearsed_experiments").to_arrow_table()
    metrics = dbt.ref("liftwell", "experiment_metrics").to_arrow_table()
    if request.table == "detectable_lifts":
        table = detectable_lifts(dbt.ref("liftwell", "variant_moments").to_arrow_table(), metrics, spans, aim)
    else:
        daily_moments = dbt.ref("liftwell", "daily_moments").to_arrow_table()
        table = metric_validation(daily_moments, metrics, spans, aim, request.splits)
    table = table.append_column("entry_event", pa.array([request.event] * table.num_rows, pa.string()))
    save_answer(active_workspace(), request.table, table)
    return table
