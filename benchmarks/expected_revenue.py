"""Time training, scoring every trial for 45 days, and the next day's build, in a subscription workspace.

python -m benchmarks.expected_revenue [TRIALS]
"""

import json
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from benchmarks.timing import WORK, program, time_command
from liftwell.scaffold import create_workspace
from stats_py.expected_revenue.simulation import SEGMENTS, simulate_customers

ROOT = WORK / "expected_revenue"
FIRST_DAY = np.datetime64("2022-01-01")
DAYS = 1000  # so 27% of the trials are two years old
TRIALS_PER_FILE = 100_000
STEPS = {"trial_activity": "features", "revenue_versions": "training", "trial_scores": "scoring"}
SCORES = "main_liftwell.trial_scores"


def write_workspace(trials: int) -> None:
    shutil.rmtree(ROOT, ignore_errors=True)
    create_workspace(ROOT, examples=False)
    rng = np.random.default_rng(0)
    for first in range(0, trials, TRIALS_PER_FILE):
        numbers = np.arange(first, min(first + TRIALS_PER_FILE, trials))
        started_at = FIRST_DAY + (numbers * (DAYS + 1) * 86_400 // trials).astype("timedelta64[s]")
        ids = pa.array([f"subscriber-{number:012}" for number in numbers])
        events = simulate_customers(rng, len(numbers)).events(ids, started_at)
        pq.write_table(events, ROOT / f"events_{first}.parquet")
    block = {"start_event": "trial_start", "revenue_event": "payment", "refund_event": "refund"}
    settings = {
        "feeds": [{"type": "events", "path": "events_*.parquet"}],
        "expected_revenue": block | {"segments": list(SEGMENTS)},
    }
    (ROOT / "liftwell.yml").write_text(yaml.safe_dump(settings))


def time_build(label: str, days: int) -> None:
    as_of = {"LIFTWELL_AS_OF": str(FIRST_DAY + days)}
    print(f"{label}: {time_command([program('dbt'), 'build'], ROOT, as_of)}")
    for result in json.loads((ROOT / "target" / "run_results.json").read_text())["results"]:
        if step := STEPS.get(result["unique_id"].removeprefix("model.liftwell.")):
            print(f"  {step}: {result['execution_time']:.1f} s", flush=True)


def count(expression: str, condition: str = "true") -> int:
    with duckdb.connect(ROOT / "warehouse.duckdb", read_only=True) as warehouse:
        return warehouse.sql(f"select {expression} from {SCORES} where {condition}").fetchall()[0][0]


def main(trials: int = 1_000_000) -> None:
    # A child's peak memory starts from its parent's, so the data is made in a process of its own.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_workspace, trials).result()
    time_build("first build", DAYS)
    at_first = count("sum(known_days)")
    print(f"  {at_first:,} trial-days scored")
    time_build("next day's build", DAYS + 1)
    scored = count("sum(known_days - reused_days)", "reused_days > 0 or known_days = 1")
    print(f"  {count('sum(known_days)') - at_first:,} new trial-days, {scored:,} scored")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
