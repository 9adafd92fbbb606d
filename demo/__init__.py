"""Made-up data with known true effects. Each module that has `write(folder)` adds one story."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def write_feed(folder: Path, kind: str, story: str, rows: pa.Table) -> None:
    (folder / kind).mkdir(parents=True, exist_ok=True)
    pq.write_table(rows, folder / kind / f"{story}.parquet")
