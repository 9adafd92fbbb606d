"""A small workspace with a bandit, built by real processes so that faults can reach them."""

import copy
import os
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from liftwell.results import open_results
from tests.workspaces import Workspace

EXPOSURE_COLUMNS = "experiment variant visitor_id exposed_at device"
EVENT_COLUMNS = "visitor_id event_at event_name value"
VISITORS_A_DAY = 200
REBUILDABLE = ("warehouse.duckdb*", ".liftwell", "results", "target", "dbt_packages", "logs")


def new_shop(root):
    feeds = [{"type": kind, "path": f"data/{kind}"} for kind in ("events", "exposures")]
    shop = Workspace(root, feeds=feeds, timezone="America/New_York")
    shop.metric("bought", type="conversion")
    shop.metric("spend", type="sum")
    metrics = {"primary": "bought", "secondary": "spend"}
    shop.experiment("fixed", end="2025-03-02", window_days=0.5, segments=["device"], metrics=metrics)
    shop.experiment("adaptive", end=None, bandit={}, metrics=metrics)
    return shop


def rows_of_day(day):
    random, exposures, events = np.random.default_rng(day), [], []
    for number in range(VISITORS_A_DAY):
        visitor, variant = f"{day}-{number}", "AB"[number % 2]
        device = ["móvil", "Desktop", "desktop"][number % 3]
        exposures += [
            (name, variant, visitor, f"2025-03-{day:02} 10:00", device) for name in ("fixed", "adaptive")
        ]
        if random.random() < 0.3 + 0.01 * (variant == "B"):
            events.append((visitor, f"2025-03-{day:02} 11:00", "purchase", random.lognormal()))
    return exposures, events


def deliver(shop, day):
    """Add a day of March 2025 to the feeds, and move `as_of` past it."""
    exposures, events = rows_of_day(day)
    shop.write_rows(f"data/exposures/{day}.csv", EXPOSURE_COLUMNS, exposures)
    shop.write_rows(f"data/events/{day}.csv", EVENT_COLUMNS, events)
    shop.configure(as_of=str(date(2025, 3, day) + timedelta(days=1)))


def start(program, *arguments, cwd, environment=None, **options):
    return subprocess.Popen(
        [Path(sys.executable).with_name(program), *arguments],
        cwd=cwd,
        env=os.environ | {"DBT_USE_COLORS": "false"} | (environment or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **options,
    )


def finish(process):
    """Return the exit code and the output, which must hold no traceback."""
    output, _ = process.communicate(timeout=600)
    assert "Traceback" not in output, output
    return process.returncode, output


def copy_without_caches(shop, root):
    """Return a copy that holds only what no build can make."""
    shutil.copytree(shop.root, root, ignore=shutil.ignore_patterns(*REBUILDABLE))
    return at(root, shop)


def at(root, shop):
    """Return the shop as it lies in another folder."""
    moved = copy.copy(shop)
    moved.root, moved.settings = root, dict(shop.settings)
    return moved


def published_build(shop):
    """Return the id of the published build, once every table and file is seen to belong to it."""
    results = shop.root / "results"
    if not (results / "liftwell.duckdb").exists():
        assert not [path for path in results.glob("*.parquet") if path.exists()]
        return None
    builds = set()
    with open_results(shop.root) as database:
        for (table,) in database.sql("show tables").fetchall():
            in_file = pq.read_table(results / f"{table}.parquet")["build_id"].to_pylist()
            assert in_file == [build for (build,) in database.sql(f"select build_id from {table}").fetchall()]
            builds.update(in_file)
    [build] = builds
    return build
