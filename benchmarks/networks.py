"""Time and memory of a build that clusters a graph: `python -m benchmarks.networks [VISITORS]`.

Visitors form communities of 50 and have ten edges each, four in five of them within the community.
"""

import shutil
import sys

import duckdb

from benchmarks.timing import WORK, program, time_command
from liftwell.results import query_results
from liftwell.scaffold import create_workspace

ROOT = WORK / "networks"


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


if __name__ == "__main__":
    write_workspace(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    for label in ("First build", "Unchanged edges"):
        print(f"{label}: {time_command([program('liftwell'), 'build', ROOT])}", flush=True)
    print(query_results(ROOT, "select * exclude (build_id, as_of) from network_summary")[0])
