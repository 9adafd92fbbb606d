"""Time and memory of a build that clusters a graph: `python -m benchmarks.networks [VISITORS]`.

Visitors form communities of 50 and have ten edges each, four in five of them within the community.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import duckdb

from liftwell.results import query_results
from liftwell.scaffold import create_workspace

ROOT = Path(__file__).parent / "work" / "networks"


def write_workspace(visitors: int) -> None:
    shutil.rmtree(ROOT, ignore_errors=True)
    create_workspace(ROOT, examples=False)
    (ROOT / "liftwell.yml").write_text("feeds: [{type: edges, path: edges.parquet}]\n")
    with duckdb.connect() as session:
        session.execute(f"""
            set enable_progress_bar = false;
            copy (
                with pairs as (
                    select
                        range // 10 as visitor,
                        -- Ten different steps round the community, so that no pair comes twice.
                        if(
                            range % 10 < 8,
                            visitor - visitor % 50 + (visitor + 1 + range % 10 * 3 + hash(range) % 3) % 50,
                            hash(hash(range)) % {visitors}
                        ) as friend
                    from range({10 * visitors})
                )
                select md5(visitor::text)::uuid::text as visitor_id, md5(friend::text)::uuid::text as friend_id
                from pairs
            ) to '{ROOT}/edges.parquet'""")


def build(label: str) -> None:
    started = time.perf_counter()
    process = subprocess.Popen([Path(sys.executable).with_name("liftwell"), "build", ROOT])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The build failed")
    print(f"{label}: {time.perf_counter() - started:.1f} s, peak {usage.ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    write_workspace(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    build("First build")
    build("Unchanged edges")
    print(query_results(ROOT, "select * exclude (build_id, as_of) from network_summary")[0])
