"""Where an experiment's clusters are kept. The graph moves on, so no later build could find them again."""

from pathlib import Path

import pyarrow as pa

from liftwell.stored import read_stored_table, write_stored_table

_IF_DAMAGED = "Restore it from a backup, or move it away to use the edges as they are now."


def record_path(root: Path, experiment: str) -> Path:
    return root / "network_clusters" / f"{experiment}.parquet"


def read_record(root: Path, experiment: str) -> pa.Table | None:
    """Return `visitor_id` and `cluster_id`."""
    path = record_path(root, experiment)
    return read_stored_table(path, _IF_DAMAGED) if path.exists() else None


def write_record(root: Path, experiment: str, clusters: pa.Table) -> None:
    """Record the clusters. Any that they replace stay beside them."""
    path = record_path(root, experiment)
    if (earlier := read_record(root, experiment)) is not None:
        write_stored_table(path.with_suffix(".superseded"), earlier)
    write_stored_table(path, clusters)
