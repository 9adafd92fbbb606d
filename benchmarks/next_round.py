"""Time `liftwell design`, start-up included, on 9 factors of 4 levels: 262,144 combinations."""

import json
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from benchmarks.timing import WORK, Timing, program, time_command
from liftwell.scaffold import create_workspace

ROOT = WORK / "next_round"
LEVELS = {f"factor_{factor}": list("abcd") for factor in range(9)}
VISITORS_PER_CELL = 5000


def liftwell(command: str, *arguments: str) -> Timing:
    return time_command([program("liftwell"), command, ROOT, *arguments])


def declare() -> None:
    shutil.rmtree(ROOT, ignore_errors=True)
    create_workspace(ROOT, examples=False)
    feeds = [{"type": kind, "path": f"{kind}.parquet"} for kind in ("events", "exposures")]
    page = {"start": "2025-03-01", "control": "all", "variants": {"all": 1}, "metrics": {"primary": "bought"}}
    files = {
        "liftwell.yml": yaml.safe_dump({"as_of": "2025-03-08", "feeds": feeds}),
        "experiments/page.yml": yaml.safe_dump(page | {"design": {"levels": LEVELS}}),
        "models/metrics/bought.sql": "{{ config(meta={'type': 'conversion'}) }}\n"
        "select visitor_id, event_at from {{ ref('liftwell', 'events') }}",
    }
    for name, text in files.items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_text(text)


def serve_first_round() -> None:
    cells = pa.Table.from_pylist(json.loads((ROOT / "designs/page/round_1.json").read_text())["cells"])
    visitor = np.arange(cells.num_rows * VISITORS_PER_CELL)
    shown, at = cells.take(visitor % cells.num_rows), np.full(len(visitor), np.datetime64("2025-03-02", "s"))
    exposures = {"experiment": np.full(len(visitor), "page"), "variant": np.full(len(visitor), "all")}
    exposures |= {"visitor_id": visitor, "exposed_at": at, **{factor: shown[factor] for factor in LEVELS}}
    pq.write_table(pa.table(exposures), ROOT / "exposures.parquet")
    events = pa.table(
        {"visitor_id": visitor, "event_at": at, "event_name": np.full(len(visitor), "purchase")}
    )
    pq.write_table(
        events.filter(np.random.default_rng(0).random(len(visitor)) < 0.05), ROOT / "events.parquet"
    )


if __name__ == "__main__":
    declare()
    print(f"First round: {liftwell('design', 'page')}")
    serve_first_round()
    print(f"Build: {liftwell('build')}")
    print(f"Next round: {liftwell('design', 'page')}")
