"""Reading the published tables, once each, and handing every page its own rows."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import duckdb

Row = dict[str, Any]

_LISTED = "semi join (from experiment_results where role <> 'other') using (experiment, metric)"
# The long tables are cut to what is drawn, and a curve comes as one row of lists. Any other is read whole.
_QUERIES = {
    "daily_results": f"""
        select experiment, metric, variant, list(columns(* exclude (experiment, metric, variant)) order by ordinal)
        from (
            select experiment, metric, variant, date - date '0001-01-01' + 1 as ordinal,
                mean, lift, lift_low, lift_high, difference, difference_low, difference_high,
                posterior_mean, posterior_low, posterior_high, prob_best
            from daily_results
            left join daily_posteriors using (experiment, metric, variant, date)
            {_LISTED}
        )
        group by all
    """,
    "posterior_densities": f"""
        select experiment, metric, variant, list(value order by value) as x, list(density order by value) as y
        from posterior_densities {_LISTED}
        where value is not null and density is not null
        group by all
    """,
    "segment_results": f"""
        select experiment, metric, dimension, segment, variant, metric_type, visitors,
            lift, lift_low, lift_high, shrunken_lift,
            difference, difference_low, difference_high, verdict, reason, heterogeneity_p_value, is_exploratory
        from segment_results {_LISTED}
        where not is_control
    """,
    "experiment_results": """
        select position, results.* from experiment_results as results left join variants using (experiment, variant)
    """,
}


def group_by(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    """Groups keep the order of the rows. One that is absent reads as empty."""
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def column(rows: Iterable[Row], name: str) -> list[Any]:
    return [row[name] for row in rows]


def days(rows: Iterable[Row], name: str = "date") -> list[float]:
    return [row[name].toordinal() for row in rows]


class Published:
    """All reads go through one connection, so a report shows one build even if another publishes meanwhile."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._tables: dict[str, list[Row]] = {}
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[Row]]] = {}

    def rows(self, table: str, **where: Any) -> list[Row]:
        """Return a table's rows whose columns have the given values."""
        if (table, *where) not in self._indexes:
            index = self._indexes[table, *where] = defaultdict(list)
            for row in self._read(table):
                index[tuple([row[name] for name in where])].append(row)
        return self._indexes[table, *where][tuple(where.values())]

    def _read(self, table: str) -> list[Row]:
        if table not in self._tables:
            cursor = self._connection.execute(f"{_QUERIES.get(table, f'from {table}')} order by all")
            names = [described[0] for described in cursor.description]
            self._tables[table] = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
        return self._tables[table]
