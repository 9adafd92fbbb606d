"""Time planning and judging one pilot of 40 stores, through the command, in a chain with two years of days.

python -m benchmarks.pilots [STORES]
"""

import shutil
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pyarrow.parquet as pq
import yaml

from benchmarks.timing import WORK, program, time_command
from liftwell.scaffold import create_workspace
from stats_py.pilots.simulate import as_feeds, simulate_chain

ROOT = WORK / "pilots"
DAYS = 730
PILOT_DAYS = 28


def write_chain(stores: int) -> str:
    """Write the workspace, with 1% of store-days missing. Return the date on which the pilot starts."""
    rng = np.random.default_rng(0)
    chain = simulate_chain(rng, stores, DAYS)
    chain.series["turnover"][rng.random((stores, DAYS)) < 0.01] = np.nan
    shutil.rmtree(ROOT, ignore_errors=True)
    create_workspace(ROOT, examples=False)
    feeds = []
    for kind, rows in as_feeds(chain).items():
        pq.write_table(rows, ROOT / f"{kind}.parquet")
        feeds.append({"type": kind, "path": f"{kind}.parquet"})
    (ROOT / "liftwell.yml").write_text(yaml.safe_dump({"feeds": feeds}))
    return str(chain.date_of(DAYS - PILOT_DAYS))


def time_pilot(label: str, *arguments: str) -> None:
    print(f"{label}: {time_command([program('liftwell'), 'pilot', *arguments], ROOT)}", flush=True)


def main(stores: int = 15_000) -> None:
    # A child's peak memory starts from its parent's, so the data is made in a process of its own.
    with ProcessPoolExecutor(1) as pool:
        start = pool.submit(write_chain, stores).result()
    budget = ["--stores", "40", "--weeks", "4", "--start", start, "--name", "trial"]
    time_pilot("plan the whole table", "plan", "--start", start)
    time_pilot("plan 40 stores, with 400 validation runs", "plan", *budget)
    time_pilot("judge with 199 placebos", "judge")
    time_pilot("judge again, with nothing new", "judge")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
