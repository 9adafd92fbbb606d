"""Tab-separated files with neither a header nor quotes, as Adobe and Snowplow write them.

Arrow splits the rows, because it checks their width even where values hold escapes. DuckDB does not.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from liftwell.errors import InputError
from liftwell.feeds.streams import MAX_LINE_BYTES, undecodable

_BLOCK_BYTES = 1 << 20
_GROUP_ROWS = 60_000


def copy_columns(
    stream: IO[bytes],
    place: str,
    parquet: Path,
    *,
    names: Sequence[str],
    wanted: Sequence[str],
    encoding: str,
    has_escapes: bool,
) -> int:
    """Write the wanted columns to Parquet as text, and return the number of rows."""
    schema = pa.schema([(name, pa.string()) for name in wanted])
    misfits: list[pyarrow.csv.InvalidRow] = []

    def note_misfit(row: pyarrow.csv.InvalidRow) -> str:
        misfits.append(row)
        return "error"

    options = (
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=16 * MAX_LINE_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter="\t",
            quote_char=False,
            escape_char="\\" if has_escapes else False,
            newlines_in_values=has_escapes,
            invalid_row_handler=note_misfit,
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=wanted, column_types=schema, null_values=[""], strings_can_be_null=True
        ),
    )
    rows, written = 0, 0
    waiting: list[pa.RecordBatch] = []
    with pq.ParquetWriter(parquet, schema, use_dictionary=False, write_statistics=False) as writer:
        try:
            for block in _whole_rows(stream, has_escapes):
                table = pyarrow.csv.read_csv(pa.BufferReader(block.decode(encoding).encode()), *options)
                waiting += table.to_batches()
                rows += table.num_rows
                if rows - written >= _GROUP_ROWS:
                    writer.write_table(pa.Table.from_batches(waiting, schema))
                    written, waiting = rows, []
        except UnicodeDecodeError as error:
            row = rows + error.object.count(b"\n", 0, error.start) + 1
            raise undecodable(f"{place}, row {row}", encoding, error) from None
        except _LongRowError:
            raise InputError(f"{place}, row {rows + 1}: it is longer than {MAX_LINE_BYTES:,} bytes") from None
        except pa.ArrowInvalid as error:
            if not misfits:
                raise InputError(f"{place}, after row {rows}: {error}") from None
            raise InputError(
                f"{place}, row {rows + misfits[0].number}: it has {misfits[0].actual_columns} fields where "
                f"{len(names)} are expected. The file was edited or cut short, or its columns have changed."
            ) from None
        writer.write_table(pa.Table.from_batches(waiting, schema))
    return rows


class _LongRowError(Exception):
    pass


def _whole_rows(stream: IO[bytes], has_escapes: bool) -> Iterator[bytes]:
    """Yield blocks that end where a row ends. Carriage returns go, since Arrow would end a row at each."""
    rest = b""
    while read := stream.read(_BLOCK_BYTES):
        block = rest + read.replace(b"\r", b"")
        end = block.rfind(b"\n")
        while has_escapes and end > 0 and _is_escaped(block, end):
            end = block.rfind(b"\n", 0, end)
        rest = block[end + 1 :]
        if end >= 0:
            yield block[: end + 1]
        if len(rest) > MAX_LINE_BYTES:
            raise _LongRowError
    if rest:
        yield rest


def _is_escaped(block: bytes, position: int) -> bool:
    start = position
    while start and block[start - 1] == ord("\\"):
        start -= 1
    return (position - start) % 2 == 1
