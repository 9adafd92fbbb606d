"""Finding a Parquet file whose footer is sound and whose pages are not.

Reading every page of every new file would slow all builds, so this runs only after a scan has failed.
"""

from collections.abc import Iterable
from pathlib import Path

import duckdb

from liftwell.feeds.scratch import file_literal
from liftwell.feeds.staging import StagedFile


def name_damaged_file(files: Iterable[StagedFile]) -> str | None:
    """Return a message about the newest of the user's Parquet files that cannot be read to its end."""
    in_place = [file for file in files if Path(file.parquet).parent.name != file.fingerprint]
    with duckdb.connect() as connection:
        for file in sorted(in_place, key=lambda file: -Path(file.parquet).stat().st_ctime):
            try:
                scan = f"read_parquet({file_literal(file.parquet)}, hive_partitioning = false)"
                connection.execute(f"select max(hash(*columns(*))) from {scan}").fetchall()
            except duckdb.Error:
                return f"{file.source}: the Parquet file is damaged. Fetch it again."
    return None
