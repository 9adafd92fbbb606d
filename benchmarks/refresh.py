"""One new day after a year of sixty tests, beside a full build. Usage: python -m benchmarks.refresh [VISITORS]"""

import shutil
import sys
from dataclasses import replace

from benchmarks.contenders import check_agreement, fresh_workspace, job_data, time_build, time_peer
from benchmarks.shop_job import WINDOW_DAYS, year_job
from benchmarks.timing import WORK


def main(visitors: int = 5_000_000) -> None:
    job = year_job(visitors)
    data, arrived = job_data(job), WORK / "arrived"
    shutil.rmtree(arrived, ignore_errors=True)

    def deliver(days: range) -> None:
        for kind in ("events", "exposures"):
            (arrived / kind).mkdir(parents=True, exist_ok=True)
            for number in days:
                (arrived / kind / f"{number:03}.parquet").hardlink_to(data / kind / f"{number:03}.parquet")

    deliver(range(job.days - 1))
    root = fresh_workspace(job, arrived)
    full = time_build(root)
    print(f"Full build: {full}", flush=True)
    deliver(range(job.days - 1, job.days))
    refresh = time_build(root)
    print(f"One new day: {refresh}, {full.seconds / refresh.seconds:.1f}x faster", flush=True)
    print(f"Nothing new: {time_build(root)}", flush=True)
    running = replace(job, tests=tuple(test for test in job.tests if test.end + WINDOW_DAYS >= job.days - 1))
    print(
        f"The peer on the {len(running.tests)} running tests: {time_peer(running, data)}; {check_agreement(root)}"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
