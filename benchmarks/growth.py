"""How a build grows at ten times each dimension, on another seed. Usage: python -m benchmarks.growth [VISITORS]"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import duckdb

from benchmarks.contenders import fresh_workspace, job_data, time_build
from benchmarks.shop_job import METRICS, day, standard_job
from benchmarks.timing import WORK

# Distinct conditions, so that no two share a running total.
MANY_METRICS = METRICS | {
    f"metric_{number}": (kind, columns, f"({condition}) and country <> 'country_{number // len(METRICS)}'")
    for number, (kind, columns, condition) in enumerate((list(METRICS.values()) * 8)[: 100 - len(METRICS)])
}


def with_a_robot(data: Path) -> Path:
    """Return a copy of the data in which one exposed visitor has a million more events."""
    copy = WORK / "shop_with_a_robot"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(data, copy)
    duckdb.execute(f"""
        copy (
            select robot.* replace (timestamp '{day(20)}' + to_seconds(range) as event_at)
            from (from '{data}/events/030.parquet' where event_name = 'page_view' order by all limit 1) as robot,
                range(1000000)
        ) to '{copy}/events/robot.parquet'""")
    return copy


def main(visitors: int = 100_000) -> None:
    base = standard_job(visitors, seed=7)
    copies = [replace(test, name=f"{test.name}_{copy}") for copy in range(10) for test in base.tests]
    jobs = {
        "Base": base,
        "10x the events": replace(base, visitors=10 * visitors),
        "10x the experiments": replace(base, tests=tuple(copies)),
        "10x the segment values": replace(base, countries=80),
    }
    for label, job in jobs.items():
        print(f"{label}: {time_build(fresh_workspace(job, job_data(job)))}", flush=True)
    print(
        f"100 metrics: {time_build(fresh_workspace(base, job_data(base), metrics=MANY_METRICS))}", flush=True
    )
    print(
        f"A visitor with a million events: {time_build(fresh_workspace(base, with_a_robot(job_data(base))))}"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
