"""Deciding whether SQL can read a user's Parquet file as it is."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from liftwell.definitions.feeds import PlainFeed
from liftwell.errors import InputError
from liftwell.feeds.contracts import CONTRACTS, ColumnType
from liftwell.feeds.names import matching, unused_name
from liftwell.feeds.sources import Converted


def use_in_place(path: Path, feed: PlainFeed, timezone: str) -> Converted | None:
    """Describe the file if it needs no conversion. Only its footer and the contract's floats are read."""
    contract = CONTRACTS[feed.type]
    with naming_damage(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
        names = file.schema_arrow.names
        columns = {}
        for ours in contract.types | feed.columns:
            found = [names[position] for position in matching(feed.columns.get(ours, ours), names)]
            if len(found) == 1 and _fits(file, found[0], contract.types.get(ours), timezone):
                columns[ours] = found[0]
            elif found or ours in contract.required or ours in feed.columns:
                return None
        rows = file.metadata.num_rows
    # DuckDB renames columns that differ only in letter case, and has a file_index of its own.
    if feed.constants or len({"file_index", *map(str.lower, names)}) <= len(names):
        return None
    for name in names:
        if name not in columns.values():
            columns[unused_name(name, [*columns, *contract.types])] = name
    return Converted(feed.type, str(path), columns, rows)


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.IOException, duckdb.OutOfMemoryException):
        raise  # the machine's fault, such as a full disk
    except (pa.ArrowException, duckdb.Error, OSError) as error:
        raise InputError(f"{path}: the Parquet file is damaged or cut short ({error})") from None


def _fits(file: pq.ParquetFile, name: str, kind: ColumnType | None, timezone: str) -> bool:
    stored = file.schema_arrow.field(name).type
    if pa.types.is_dictionary(stored):
        stored = stored.value_type
    match kind:
        case "varchar":
            return stored in (pa.string(), pa.large_string(), pa.string_view()) or pa.types.is_integer(stored)
        case "timestamp":
            return pa.types.is_timestamp(stored) and (stored.tz is not None or timezone == "UTC")
        case "date":
            return pa.types.is_date(stored)
        case "boolean":
            return pa.types.is_boolean(stored)
        case "double" if pa.types.is_floating(stored):
            return _is_finite(file, name)
        case "double":
            return pa.types.is_integer(stored) or pa.types.is_decimal(stored)
    return True


def _is_finite(file: pq.ParquetFile, name: str) -> bool:
    """The footer's statistics pass over NaN, so the values are summed: NaN and infinity carry through."""
    batches = file.iter_batches(1 << 20, columns=[name], use_threads=False)
    return all(math.isfinite(batch.column(0).sum().as_py() or 0) for batch in batches)
