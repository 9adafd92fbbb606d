"""Reading the store models into the panel that stats_py works on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyRelation
from numpy.typing import NDArray

from liftwell.definitions.base import suggest
from liftwell.errors import InputError
from stats_py.arrays import Flags, Floats
from stats_py.pilots.calendar import Calendar, read_calendar
from stats_py.pilots.panel import STANDARD_METRICS, CannotJudge, Design, Metric, Panel
from stats_py.pilots.trial import MAX_PAST_LAUNCHES
from stats_py.tables.columns import dates, floats, ints

UNKNOWN = "unknown"
# Anything larger is a placeholder or a fault, and is read as a gap.
MAX_AMOUNT = 1e18

Checksum = tuple[date, int]


class Oddities(NamedTuple):
    store_days: int
    repeated_rows: int
    days_with_several_totals: int


@dataclass(frozen=True)
class _Grid:
    """Stores by the dates from `first` up to `stop`, `step` days apart."""

    store_ids: pa.Array
    first: date
    stop: date
    step: int

    def within(self, rows: DuckDBPyRelation) -> DuckDBPyRelation:
        between = rows.filter(f"date >= '{self.first}' and date < '{self.stop}'")
        return between.filter(f"(date - date '{self.first}') % {self.step} = 0")

    def read(
        self, rows: DuckDBPyRelation, columns: Sequence[str], zero_where: Flags | None = None
    ) -> dict[str, Floats]:
        """Spread rows over the grid. With `zero_where`, no row means 0 there, and all else is missing."""
        shape = (len(self.store_ids), -((self.first - self.stop).days // self.step))
        absent, is_closed = (np.nan, False) if zero_where is None else (0.0, ~zero_where)
        series = {column: np.full(shape, absent) for column in columns}
        for batch in self.within(rows).select("store_id", "date", *columns).to_arrow_reader():
            table = pa.table(batch)
            store = pc.index_in(table["store_id"], self.store_ids).fill_null(-1).to_numpy()
            period = (dates(table, "date") - np.datetime64(self.first)).astype(int) // self.step
            for column, values in series.items():
                values[store[store >= 0], period[store >= 0]] = floats(table, column)[store >= 0]
        for values in series.values():
            values[(np.abs(values) > MAX_AMOUNT) | is_closed] = np.nan
        return series


@dataclass(frozen=True)
class Chain:
    """The models store_days, store_panel, store_metric_values and stores."""

    days: DuckDBPyRelation
    categories: DuckDBPyRelation
    user_metrics: DuckDBPyRelation
    stores: DuckDBPyRelation
    complete_until: date | None = None

    @cached_property
    def calendar(self) -> Calendar:
        counts = self.days.aggregate("date, count(*) as stores").order("date").to_arrow_table()
        return read_calendar(dates(counts, "date"), ints(counts, "stores"))

    @cached_property
    def oddities(self) -> Oddities:
        [counts] = self.days.aggregate(
            "count(*), sum(repeated_rows), count_if(has_several_totals)"
        ).fetchall()
        return Oddities(*(int(count or 0) for count in counts))

    def fingerprint(self, design: Design, category: str | None = None) -> list[Any]:
        """Return something small that changes whenever the panel would, and not with sales after its end."""
        span = self._span(design)
        dated = [self._day_checksums, self._user_metric_checksums]
        if category is not None:
            dated.append(
                _checksums_by_date(
                    _where(self.categories, "category", category), "store_id, turnover, margin"
                )
            )
        return [
            [span.first, span.stop, span.step, self._declared_metrics, self._stores_checksum],
            [[row for row in checksums if span.first <= row[0] < span.stop] for checksums in dated],
            category is None or category in self._known_categories,
        ]

    @cached_property
    def _day_checksums(self) -> list[Checksum]:
        return _checksums_by_date(self.days, "store_id, turnover, receipts, margin")

    @cached_property
    def _user_metric_checksums(self) -> list[Checksum]:
        return _checksums_by_date(self.user_metrics, "metric, store_id, value, denominator")

    @cached_property
    def _stores_checksum(self) -> list[Any]:
        rows = self.stores.select("hash(*columns(*)) as content")
        return [self.stores.columns, self.stores.types, rows.aggregate("sum(hash(content))").fetchall()]

    @cached_property
    def _declared_metrics(self) -> list[tuple[str, bool, bool]]:
        declared = self.user_metrics.aggregate("metric, bool_or(lower_is_better), count(denominator) > 0")
        return sorted(declared.fetchall())

    @cached_property
    def _known_categories(self) -> list[str]:
        return [name for (name,) in self.categories.select("category").distinct().fetchall() if name]

    def panel(self, design: Design, category: str | None = None) -> Panel:
        """Load as much history as validation can use, and the pilot's own days."""
        grid = self._grid(design)
        series = grid.read(self.days, ["turnover", "receipts", "margin"])
        metrics = list(STANDARD_METRICS)
        if category is not None:
            parts = self._category_series(grid, category, series)
            series |= parts
            metrics += [Metric(name, (name,)) for name in parts]
        is_open = ~np.isnan(series["turnover"])
        for name, lower_is_better, is_ratio in self._declared_metrics:
            if name in {metric.name for metric in metrics}:
                raise InputError(f"models/store_metrics/{name}.sql: the name is built in; rename the file")
            columns = ["value", "denominator"] if is_ratio else ["value"]
            values = grid.read(_where(self.user_metrics, "metric", name), columns, zero_where=is_open)
            series |= {f"{name}/{column}": values[column] for column in columns}
            metrics.append(Metric(name, tuple(f"{name}/{column}" for column in columns), lower_is_better))
        held = {
            name: values
            for name, values in series.items()
            if name == "turnover" or not np.isnan(values).all()
        }
        store_ids = np.array(grid.store_ids.to_pylist(), dtype=str)
        return Panel(store_ids, grid.first, grid.step, held, tuple(metrics), self._attributes(grid.store_ids))

    def _span(self, design: Design) -> _Grid:
        """Return the grid's dates, with no stores yet."""
        first, step, stop = self.calendar.first, self.calendar.step_days, self.calendar.stop
        if self.complete_until and design.start < stop:
            stop = max(stop, self.complete_until)
        span = design.fitting_days(step) + MAX_PAST_LAUNCHES * ((design.end - design.start).days + 6)
        first += timedelta(days=max(0, (min(design.start, stop) - first).days - span) // step * step)
        return _Grid(pa.array([], pa.string()), first, max(first, min(stop, design.end)), step)

    def _grid(self, design: Design) -> _Grid:
        grid = self._span(design)
        store_ids = grid.within(self.days).select("store_id").distinct().order("store_id").to_arrow_table()
        return replace(grid, store_ids=store_ids["store_id"].combine_chunks())

    def _category_series(self, grid: _Grid, category: str, totals: dict[str, Floats]) -> dict[str, Floats]:
        known = self._known_categories
        if category not in known:
            raise CannotJudge(
                "unknown_category", f"The sales have no '{category}'. {suggest(category, known)}"
            )
        rows, series = _where(self.categories, "category", category), {}
        for name, values in grid.read(rows, ["turnover", "margin"], ~np.isnan(totals["turnover"])).items():
            series[f"category_{name}"] = np.where(np.isnan(totals[name]), np.nan, values)
            series[f"rest_of_store_{name}"] = totals[name] - values
        return series

    def _attributes(self, store_ids: pa.Array) -> dict[str, NDArray[np.str_]]:
        table = self.stores.aggregate("min(columns(*)::varchar)", "store_id").to_arrow_table()
        table = table.take(pc.index_in(store_ids, table["store_id"])).drop_columns("store_id")
        return {
            name: np.array(table[name].fill_null(UNKNOWN).to_pylist(), dtype=str)
            for name in table.column_names
        }


def _checksums_by_date(rows: DuckDBPyRelation, columns: str) -> list[Checksum]:
    return sorted(rows.filter("date is not null").aggregate(f"date, sum(hash(hash({columns})))").fetchall())


def _where(rows: DuckDBPyRelation, column: str, value: str) -> DuckDBPyRelation:
    return rows.filter(ColumnExpression(column) == ConstantExpression(value))
