"""Time each feed adapter, and Adobe's beside DuckDB's own reader.

`python -m benchmarks.adapters [ROWS] [NAME...]`
"""

import multiprocessing
import resource
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import duckdb
from pydantic import TypeAdapter

from benchmarks import adapter_feeds
from liftwell.definitions.feeds import Feed
from liftwell.feeds.staging import stage_feeds

WORK = Path(__file__).parent / "work" / "adapters"
EXPOSURES = {
    "adobe": {"column": "post_evar5", "pattern": "(?P<experiment>.+) - (?P<variant>.+)"},
    "ga4": {"column": "event_params.variant", "experiment": "checkout"},
    "ga4_json": {"column": "event_params.variant", "experiment": "checkout"},
    "snowplow": {"column": "se_label", "experiment": "checkout"},
    "segment": None,
    "events": None,
}


def stage(name: str) -> int:
    settings = {"type": name.partition("_")[0], "path": name} | (
        {"exposure": EXPOSURES[name]} if EXPOSURES[name] else {}
    )
    feed: Feed = TypeAdapter(Feed).validate_python(settings)
    staged = stage_feeds([feed], WORK, WORK / "cache", "UTC", progress=lambda _: None)
    return sum(file.rows for file in staged if file.kind == "events")


def read_adobe_bare(aggregates: str) -> int:
    """Read the same hit files with nothing checked, derived or written."""
    duckdb.execute("set enable_progress_bar = false")
    columns = dict.fromkeys(adapter_feeds.ADOBE_COLUMNS, "varchar")
    options = (
        "delim = '\t', header = false, auto_detect = false, quote = '', escape = '\\', strict_mode = false"
    )
    query = f"select {aggregates} from read_csv(?, {options}, columns = {columns})"
    return duckdb.execute(query, [str(WORK / "adobe" / "*.tsv.gz")]).fetchall()[0][0]


def _timed(job: Callable[[str], int], argument: str) -> tuple[int, float, float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    rows = job(argument)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return rows, time.perf_counter() - wall, time.process_time() - cpu, peak


def _in_new_process(job: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def report(label: str, job: Callable[[str], int], argument: str) -> float:
    rows, wall, cpu, peak = _in_new_process(_timed, job, argument)
    print(f"{label:32} {rows:>10,} rows out {wall:7.2f} s {cpu:7.2f} CPU s {peak:6.0f} MB", flush=True)
    return wall


def main(rows: str = "5000000", *names: str) -> None:
    files = max(1, int(rows) // adapter_feeds.FILE_ROWS)
    print(f"{files * adapter_feeds.FILE_ROWS:,} rows in {files} files")
    for name in names or EXPOSURES:
        for folder in (WORK / name, WORK / "cache"):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
        _in_new_process(getattr(adapter_feeds, name), WORK, WORK / name, files)
        wall = report(name, stage, name)
        report(f"{name}, unchanged", stage, name)
        if name == "adobe":
            for label, aggregates in (("every column", "count(columns(*))"), ("rows only", "count(*)")):
                bare = report(f"DuckDB alone, {label}", read_adobe_bare, aggregates)
                print(f"Liftwell takes {wall / bare:.2f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
