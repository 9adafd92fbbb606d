"""The fastest open peer on the shop job: hand-written DuckDB SQL feeding tea-tasting, used as an expert would.

One query per test gives visitor-days. NumPy keeps the running totals for the trend, and segments are
added up from per-cell aggregates. Usage: python -m benchmarks.peer JOB.json DATA OUT.parquet
"""

import json
import sys
from functools import reduce
from operator import add, or_
from pathlib import Path
from typing import Any

import duckdb
import ibis
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import tea_tasting

from benchmarks.shop_job import CONVERTED, COUNTED, FIRST_DAY, SEGMENTS, WINDOW_DAYS, Test, day

EVENT_NAMES = sorted({*COUNTED.values(), *CONVERTED.values()})
TOTALS = [*EVENT_NAMES, "revenue"]
RATIOS = {"order_size": ("revenue", "orders"), "cart_rate": ("cart_adds", "product_views")}
ANALYSIS = tea_tasting.Experiment(
    {name: tea_tasting.Mean(name, f"pre_{name}") for name in [*COUNTED, *CONVERTED, "revenue"]}
    | {
        name: tea_tasting.RatioOfMeans(*sides, *(f"pre_{side}" for side in sides))
        for name, sides in RATIOS.items()
    }
)


class Peer:
    def __init__(self, data: Path, days: int) -> None:
        self.data, self.days = data, days
        self.session = duckdb.connect()
        self.session.execute("set enable_progress_bar = false")
        self.backend = ibis.duckdb.from_connection(self.session)
        self.results: list[dict[str, Any]] = []

    def run(self, test: Test) -> None:
        days = range(test.start, min(test.end + WINDOW_DAYS, self.days))
        visitors, visitor_days = self._read(test, days.stop)
        entered = visitors["entered"].to_numpy()
        totals = {name: np.zeros(len(entered)) for name in TOTALS}

        def advance(number: int) -> None:
            rows = slice(*np.searchsorted(visitor_days["day"], [number, number + 1]))
            for name in TOTALS:
                totals[name][visitor_days["position"][rows]] += visitor_days[name][rows]

        advance(-1)
        before = {f"pre_{name}": values for name, values in _metric_columns(totals).items()}
        totals = {name: np.zeros(len(entered)) for name in TOTALS}
        for number in days:
            advance(number)
            table = pa.table({"variant": visitors["variant"]} | before | _metric_columns(totals))
            so_far = table.slice(0, np.searchsorted(entered, number + 1))
            self._analyse(test, "day", str(day(number)), self._frame(so_far))
        self._analyse_segments(test, table, visitors)

    def _read(self, test: Test, end_day: int) -> tuple[pa.Table, dict[str, Any]]:
        first_segments = ", ".join(f"arg_min({name}, exposed_at) as {name}" for name in SEGMENTS)
        self.session.execute(f"""
            create or replace temp table visitors as
            select *, row_number() over (order by first_at) - 1 as position
            from (
                select visitor_id, min(exposed_at) as first_at, min(variant) as variant, {first_segments}
                from '{self.data}/exposures/*.parquet'
                where experiment = '{test.name}'
                    and exposed_at >= '{day(test.start)}' and exposed_at < '{day(test.end)}'
                group by visitor_id
                having min(variant) = max(variant)
            )
            order by position""")
        visitors = self.session.sql(f"""
            select variant[5:]::int as variant, {", ".join(SEGMENTS)}, first_at::date - date '{FIRST_DAY}' as entered
            from visitors""").to_arrow_table()
        counts = ", ".join(
            f"count(case when event_name = '{name}' then 1 end) as {name}" for name in EVENT_NAMES
        )
        visitor_days = self.session.sql(f"""
            select
                position, case when event_at < first_at then -1 else event_at::date - date '{FIRST_DAY}' end as day,
                {counts}, coalesce(sum(value), 0) as revenue
            from '{self.data}/events/*.parquet' join visitors using (visitor_id)
            where event_at >= first_at - interval {WINDOW_DAYS} day and event_at < first_at + interval {WINDOW_DAYS} day
                and event_at >= '{day(test.start - WINDOW_DAYS)}' and event_at < '{day(end_day)}'
                and event_name <> 'scroll'
            group by all
            order by day""").to_arrow_table()
        return visitors, {name: visitor_days[name].to_numpy() for name in visitor_days.column_names}

    def _frame(self, table: pa.Table) -> Any:
        self.session.register("units", table)
        return self.backend.table("units")

    def _analyse_segments(self, test: Test, table: pa.Table, visitors: pa.Table) -> None:
        labels = [visitors["variant"].cast("string"), *(visitors[name] for name in SEGMENTS)]
        cells = self._frame(table.append_column("cell", pc.binary_join_element_wise(*labels, "|")))
        needed = reduce(or_, (metric.aggr_cols for metric in ANALYSIS.metrics.values()))
        slices: dict[tuple[str, str], dict[int, list[Any]]] = {}
        for cell, aggregates in tea_tasting.aggr.read_aggregates(cells, "cell", **needed._asdict()).items():
            arm, *segments = cell.split("|")
            for key in [("all", "all"), *zip(SEGMENTS, segments, strict=True)]:
                slices.setdefault(key, {}).setdefault(int(arm), []).append(aggregates)
        for (dimension, segment), arms in slices.items():
            self._analyse(test, dimension, segment, {arm: reduce(add, parts) for arm, parts in arms.items()})
        for arm, parts in slices["all", "all"].items():
            whole = reduce(add, parts)
            means = {name: whole.mean(name) for name in [*COUNTED, *CONVERTED, "revenue"]}
            means |= {name: means[top] / means[bottom] for name, (top, bottom) in RATIOS.items()}
            for metric, mean in means.items():
                self._record(test, "unadjusted", "all", metric, arm, visitors=whole.count(), mean=mean)

    def _analyse(self, test: Test, dimension: str, segment: str, data: Any) -> None:
        for (_, arm), results in ANALYSIS.analyze(data, control=0, all_variants=True).items():
            for metric, result in results.items():
                self._record(test, dimension, segment, metric, arm, visitors=None, mean=result.treatment)

    def _record(
        self, test: Test, dimension: str, segment: str, metric: str, arm: int, **figures: Any
    ) -> None:
        keys = {"experiment": test.name, "dimension": dimension, "segment": segment, "metric": metric}
        self.results.append(keys | {"variant": f"arm_{arm}"} | figures)


def _metric_columns(totals: dict[str, Any]) -> dict[str, Any]:
    counts = {name: totals[event] for name, event in COUNTED.items()}
    flags = {name: (totals[event] > 0).astype(float) for name, event in CONVERTED.items()}
    return counts | flags | {"revenue": totals["revenue"]}


if __name__ == "__main__":
    job = json.loads(Path(sys.argv[1]).read_text())
    peer = Peer(Path(sys.argv[2]), job["days"])
    for definition in job["tests"]:
        peer.run(Test(**definition))
    pq.write_table(pa.Table.from_pylist(peer.results), sys.argv[3])
