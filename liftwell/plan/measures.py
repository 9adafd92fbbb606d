"""Measures: the running totals that metrics are read from.

Metrics that count or add up the same rows share a measure, so a conversion beside a count costs nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import duckdb

from liftwell.definitions.metric import Metric
from liftwell.plan.row_filters import RowFilter, as_row_filter
from liftwell.sql import literal

# type -> (aggregate, column) of the value, then of the denominator
_PARTS: dict[str, list[tuple[str, str | None]]] = {
    "conversion": [("count", None)],
    "count": [("count", None)],
    "sum": [("sum", "value")],
    "ratio": [("sum", "value"), ("sum", "denominator")],
    "first": [("first", "value"), ("count", "value")],
    "category": [],
}


@dataclass(frozen=True)
class Measure:
    aggregate: str
    model: str | None  # None: read in the one shared scan of the events
    condition: str
    expression: str
    event_names: tuple[str, ...] = ()  # when the condition only lists them


def plan_measures(metrics: Sequence[Metric], share_scan: bool) -> dict[str, list[dict[str, Any]]]:
    """Return the `measures`, and the `metrics` with the names of the measures that each one reads."""
    names: dict[Measure, str] = {}
    planned = []
    with duckdb.connect(config={"threads": 1}) as session:
        for key, metric in enumerate(metrics):
            parts = _PARTS[metric.options.type]
            needed = {column for _, column in parts if column}
            # The rows of a `first` metric are scanned apart, to count those with no value.
            sql = metric.plain_sql if metric.options.type not in ("first", "category") else None
            has_hook = re.search("post[-_]hook", metric.source)  # which may change the model's rows
            row_filter = as_row_filter(sql, session) if sql and not has_hook else None
            if row_filter and not needed <= set(row_filter.columns):
                row_filter = None
            shared = row_filter if share_scan else None
            measures = [_measure(metric, shared, *part, session) for part in parts]
            planned.append(
                {
                    "metric": metric.name,
                    "metric_key": key,
                    "type": metric.options.type,
                    "path": metric.path,
                    "is_built_in": metric.is_built_in,
                    "only_filters_events": row_filter is not None,
                    "shares_scan": shared is not None,
                    "reads_own_tables": metric.reads_own_tables,
                    "has_denominator": len(measures) == 2,
                    "numbers": sorted(needed),
                    "measures": [names.setdefault(measure, f"m{len(names)}") for measure in measures],
                }
            )
    return {
        "metrics": planned,
        "measures": [asdict(measure) | {"name": name} for measure, name in names.items()],
    }


def _measure(
    metric: Metric,
    shared: RowFilter | None,
    aggregate: str,
    column: str | None,
    session: duckdb.DuckDBPyConnection,
) -> Measure:
    if shared is None:
        return Measure(aggregate, metric.name, "true", column or "1")
    expression = shared.columns[column] if column else "1"
    names = shared.event_names or []
    is_by_name = column is None or column in shared.by_name
    if names and is_by_name and (counted := _counted_events(expression, names, session)):
        return Measure("count", None, f"event_name in ({', '.join(map(literal, counted))})", "1", (*counted,))
    return Measure("count" if expression == "1" else aggregate, None, shared.condition, expression, (*names,))


def _counted_events(expression: str, names: list[str], session: duckdb.DuckDBPyConnection) -> list[str]:
    """The names on which an expression is 1, if it is 0 or null on the others: its sum only counts them."""
    if expression == "1":
        return names
    query = f"select event_name, cast({expression} as double) from"
    try:
        # The feed's column may have a collation, under which other names are equal.
        values, when_collated = (
            session.execute(f"{query} (select unnest(?) {collation} as event_name)", [names]).fetchall()
            for collation in ("", "collate nocase.noaccent")
        )
    except duckdb.Error:  # dbt reports it, if there is such an event
        return []
    is_count = values == when_collated and all(value in (0, 1, None) for _, value in values)
    return [name for name, value in values if is_count and value == 1]
