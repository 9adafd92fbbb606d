"""The staged feed files as a table, from which the dbt models build their scans."""

import glob
import json
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from dbt_common.events.base_types import EventLevel
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note

from liftwell.feeds.staging import StagedFile, stage_feeds
from liftwell.package import code_version
from liftwell.plan.experiments import digest
from liftwell.spark import SCRATCH_FOLDER, is_spark_build
from liftwell.spark.files import readable_by_spark
from liftwell.workspace import Workspace

_SCHEMA = pa.schema(
    {
        "feed": pa.int32(),
        "name": pa.string(),
        "kind": pa.string(),
        "source": pa.string(),
        "parquet": pa.string(),
        "columns": pa.string(),
        "part": pa.string(),
        "row_count": pa.int64(),
        "left_out": pa.list_(pa.struct({"reason": pa.string(), "row_count": pa.int64()})),
    }
)


def list_staged_files(workspace: Workspace, session: Any) -> pa.Table:
    """Convert the files that need it. `part` changes whenever a file's summary by day could."""
    settings = workspace.settings
    files = stage_feeds(settings.feeds, workspace.root, workspace.cache / "feeds", settings.timezone, _say)
    if is_spark_build():
        copies = workspace.cache / SCRATCH_FOLDER
        files = [readable_by_spark(file, copies / f"{n}.parquet", session) for n, file in enumerate(files)]
    # Summaries are by day, so an as_of at midnight needs no new ones.
    splits_a_day = settings.as_of and (
        settings.as_of.tzinfo or settings.as_of.time() != settings.as_of.min.time()
    )
    context = [code_version(), settings.timezone, workspace.as_of if splits_a_day else None]
    layouts: dict[str, str] = {}
    rows = []
    for file in files:
        layout = f"{file.columns}{pq.read_metadata(file.parquet).schema.to_arrow_schema().serialize().hex()}"
        if layout not in layouts:
            layouts[layout] = _typed_columns(file, session)
        rows.append(
            {
                "feed": file.feed,
                "name": settings.feeds[file.feed].path,
                "kind": file.kind,
                "source": file.source,
                "parquet": glob.escape(file.parquet),
                "columns": layouts[layout],
                "part": digest([context, file.feed, file.kind, file.parquet, file.fingerprint]),
                "row_count": file.rows,
                "left_out": [
                    {"reason": reason, "row_count": count} for reason, count in file.left_out.items()
                ],
            }
        )
    return pa.Table.from_pylist(rows, _SCHEMA)


def _typed_columns(file: StagedFile, session: Any) -> str:
    """Files are scanned together only where this is equal, so none is cast to another's types."""
    query = "describe select * from read_parquet(?, hive_partitioning = false)"
    types = {
        name: type_ for name, type_, *_ in session.execute(query, [glob.escape(file.parquet)]).fetchall()
    }
    return json.dumps({ours: [theirs, types[theirs]] for ours, theirs in sorted(file.columns.items())})


def _say(message: str) -> None:
    fire_event(Note(msg=message), level=EventLevel.INFO)
