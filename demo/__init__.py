"""Made-up data with known true effects. Each module that has `write(folder)` adds one story."""

import pkgutil
import shutil
from importlib import import_module
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def write_feed(folder: Path, kind: str, story: str, rows: pa.Table) -> None:
    (folder / kind).mkdir(parents=True, exist_ok=True)
    pq.write_table(rows, folder / kind / f"{story}.parquet")


def write_stories(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_") and hasattr(story := import_module(f"demo.{found.name}"), "write"):
            story.write(folder)
