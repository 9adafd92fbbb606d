"""Refreshes of a workspace whose features look at all history: `python -m benchmarks.history [VISITORS]`.

Half a year of events with ids, of which one in a thousand comes again on the next day. Its experiments have the
`new_visitor` segment and a trigger, and two ready-made metrics that rest on visits.
"""

import shutil
import sys
from dataclasses import replace

import duckdb
import yaml

from benchmarks.contenders import job_data
from benchmarks.shop_job import Job, standard_job, write_workspace
from benchmarks.timing import WORK, program, time_command
from liftwell.package import PACKAGE_ROOT

FOLDER = WORK / "history"
ROOT, ARRIVED = FOLDER / "workspace", FOLDER / "arrived"


def deliver(job: Job, days: range) -> None:
    data = job_data(job)
    with duckdb.connect() as session:
        for number in days:
            name = f"{number:03}.parquet"
            (ARRIVED / "exposures" / name).hardlink_to(data / "exposures" / name)
            session.execute(f"""
                copy (
                    select *, md5(visitor_id || event_at) as event_id
                    from (
                        from '{data}/events/{name}'
                        union all
                        from '{data}/events/{max(number - 1, 0):03}.parquet'
                        where hash(event_at) % 1000 = 0
                    )
                ) to '{ARRIVED}/events/{name}'""")


def write_features(job: Job) -> None:
    write_workspace(job, ARRIVED, ROOT)
    for metric in ("bounce", "time_on_site"):
        shutil.copy(PACKAGE_ROOT / "models" / "metrics" / f"{metric}.sql", ROOT / "models" / "metrics")
    for path in (ROOT / "experiments").glob("test_*.yml"):
        definition = yaml.safe_load(path.read_text()) | {
            "segments": ["new_visitor"],
            "trigger": "product_view",
        }
        path.write_text(yaml.safe_dump(definition))


def main(visitors: int = 500_000) -> None:
    shapes = standard_job().tests
    tests = [replace(shapes[i], start=start, end=start + 21) for i, start in enumerate((20, 60, 100, 165))]
    job = Job(tuple(tests), visitors, days=180, seed=3)
    shutil.rmtree(FOLDER, ignore_errors=True)
    for kind in ("events", "exposures"):
        (ARRIVED / kind).mkdir(parents=True)
    write_features(job)
    for label, days in [
        ("Full build", range(job.days - 1)),
        ("One new day", range(job.days - 1, job.days)),
        ("Nothing new", range(0)),
    ]:
        deliver(job, days)
        print(f"{label}: {time_command([program('liftwell'), 'build', ROOT])}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
