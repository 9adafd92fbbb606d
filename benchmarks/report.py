"""Time the report, the documented dashboard queries and publishing, for 200 experiments of the benchmark job.

python -m benchmarks.report [EXPERIMENTS]

Each has 2 to 6 variants, 12 listed metrics and 2 segment dimensions. The workspace is built once and kept.
"""

import re
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import duckdb

from benchmarks.shop_job import Job, standard_job, write_data, write_workspace
from liftwell.publishing.build import Build
from liftwell.publishing.publish import publish
from liftwell.results import query_results
from liftwell.workspace import load_workspace

WORK = Path(__file__).parent / "work" / "report"
COMMAND = Path(sys.executable).with_name("liftwell")
VISITORS = 10_000


def built_workspace(experiments: int) -> Path:
    root = WORK / str(experiments)
    if not (root / "results" / "liftwell.duckdb").exists():
        shapes = standard_job().tests
        tests = [replace(shapes[i % len(shapes)], name=f"test_{i}", share=1.0) for i in range(experiments)]
        job = Job(tuple(tests), VISITORS)
        write_data(job, root / "data")
        write_workspace(job, root / "data", root)
        subprocess.run([COMMAND, "build", root], check=True, stdout=subprocess.DEVNULL)
    return root


def seconds(action: Callable[..., object], *arguments: object) -> float:
    """The median of three runs."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        action(*arguments)
        times.append(time.perf_counter() - started)
    return median(times)


def dashboard_queries() -> list[str]:
    page = (Path(__file__).parent.parent / "docs" / "bi.md").read_text(encoding="utf-8")
    page = page.replace("'checkout'", "'test_4'").replace("'conversion'", "'bought'")
    return re.findall(r"```sql\n(.*?)```", page, re.DOTALL)


def publishing_seconds(root: Path) -> float:
    workspace = load_workspace(root)
    with duckdb.connect(root / "warehouse.duckdb") as warehouse:
        sources = dict(
            warehouse.execute("select name, relation from main_liftwell.published_tables").fetchall()
        )

        [(as_of,)] = warehouse.execute("select max(as_of) from main_liftwell.published_tables").fetchall()

        def publish_again() -> None:
            build = Build(str(uuid.uuid4()), datetime.now(UTC).replace(tzinfo=None), as_of)
            publish(workspace, warehouse, build, sources)

        return seconds(publish_again)


def main(experiments: int = 200) -> None:
    root = built_workspace(experiments)
    report = seconds(subprocess.check_output, [COMMAND, "report", root])
    sizes = [path.stat().st_size for path in (root / "results" / "report").rglob("*.html")]
    print(f"liftwell report: {report:.1f} s for {len(sizes)} pages, the largest {max(sizes) / 1e3:.0f} kB")
    slowest = max(seconds(query_results, root, query) for query in dashboard_queries())
    print(f"slowest dashboard query, with opening the file: {slowest * 1000:.0f} ms")
    print(f"publishing: {publishing_seconds(root):.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
