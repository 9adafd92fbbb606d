"""Moving between Arrow tables and numpy columns, and matching rows by key."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from stats_py.arrays import Flags, Floats, Ints
from stats_py.groups import combine_groups, count_groups, expand
from stats_py.missing import Texts

Dates = NDArray[np.datetime64]
Columns = dict[str, Any]

ARROW_TYPES = {"f": pa.float64(), "i": pa.int64(), "b": pa.bool_(), "M": pa.date32()}


def floats(table: pa.Table, name: str) -> Floats:
    """Return a column with NaN for null."""
    return table[name].cast(pa.float64()).to_numpy()


def ints(table: pa.Table, name: str) -> Ints:
    """Return a column with 0 for null."""
    return table[name].cast(pa.int64()).fill_null(0).to_numpy()


def flags(table: pa.Table, name: str) -> Flags:
    """Return a column with False for null."""
    return table[name].cast(pa.bool_()).fill_null(False).to_numpy()


def texts(table: pa.Table, name: str) -> Texts:
    """Return a column with None for null."""
    return table[name].cast(pa.string()).to_numpy()


def dates(table: pa.Table, name: str) -> Dates:
    """Return a column of days with NaT for null."""
    return table[name].cast(pa.date32()).to_numpy().astype("datetime64[D]")


def equals(table: pa.Table, name: str, *values: str) -> Flags:
    """Return where a text column holds one of the values."""
    return pc.is_in(table[name].cast(pa.string()), pa.array(values)).to_numpy()


def to_table(columns: Mapping[str, Any]) -> pa.Table:
    """Return a table whose types follow from the arrays' dtypes, so that they hold when it is empty.

    Floats become double, integers bigint, datetimes date and anything else text; Arrow columns pass
    through. NaN, infinity, NaT, None and masked entries become null.
    """
    return pa.table({name: _to_arrow(values) for name, values in columns.items()})


def columns_of(table: pa.Table, names: Sequence[str] | None = None) -> Columns:
    """Return Arrow columns by name, to be spread into `to_table`."""
    return {name: table[name] for name in (table.column_names if names is None else names)}


def with_values(table: pa.Table, **values: Any) -> pa.Table:
    """Return the table with each named column, new or not, holding one value throughout."""
    return pa.table(
        columns_of(table) | {name: pa.repeat(value, len(table)) for name, value in values.items()}
    )


def group_ids(table: pa.Table, keys: Sequence[str]) -> Ints:
    """Number the rows' distinct keys from 0, in sorted order. Null is a key like any other, and last."""
    group = np.zeros(table.num_rows, dtype=np.int64)
    for key in keys:
        column = table[key].combine_chunks()
        values = column.unique().sort()
        group = combine_groups(group, pc.index_in(column, values).to_numpy().astype(np.int64))
    return group


def distinct(table: pa.Table, keys: Sequence[str]) -> pa.Table:
    """Return the first row of each key, sorted by key: row i belongs to group i of `group_ids`."""
    return table.take(np.unique(group_ids(table, keys), return_index=True)[1])


def sort_rows(table: pa.Table, keys: Sequence[str]) -> pa.Table:
    return table.sort_by([(key, "ascending") for key in keys])


def find_rows(table: pa.Table, other: pa.Table, keys: Sequence[str]) -> Ints:
    """Return, for each row of `table`, the row of `other` with its keys (unique there), or -1."""
    ours, theirs, size = _shared_ids(table, other, keys)
    row = np.full(size, -1)
    row[theirs] = np.arange(len(theirs))
    return row[ours]


def look_up(table: pa.Table, other: pa.Table, keys: Sequence[str]) -> pa.Table:
    """Return the rows of `other` lined up with those of `table`: a left join that keeps the order."""
    return take_rows(other, find_rows(table, other, keys))


def take_rows(table: pa.Table, rows: Ints) -> pa.Table:
    """Return the given rows, all null where the row is -1."""
    return table.take(pa.array(rows, mask=rows < 0))


def matching_rows(table: pa.Table, other: pa.Table, keys: Sequence[str]) -> tuple[Ints, Ints]:
    """Return the row numbers of an inner join, ordered by the row of `table` and then of `other`."""
    ours, theirs, size = _shared_ids(table, other, keys)
    counts = np.bincount(theirs, minlength=size)
    row, position = expand(counts[ours])
    starts = np.cumsum(counts) - counts
    return row, np.argsort(theirs, kind="stable")[starts[ours[row]] + position]


def rows_by_key(table: pa.Table, other: pa.Table, keys: Sequence[str]) -> list[Ints]:
    """Return, for each row of `table`, the rows of `other` with its keys, in their order."""
    ours, theirs = matching_rows(table, other, keys)
    return np.split(theirs, np.cumsum(np.bincount(ours, minlength=table.num_rows)))[:-1]


def _shared_ids(table: pa.Table, other: pa.Table, keys: Sequence[str]) -> tuple[Ints, Ints, int]:
    ours = table.select(keys)
    ids = group_ids(pa.concat_tables([ours, other.select(keys).cast(ours.schema)]), keys)
    return ids[: table.num_rows], ids[table.num_rows :], count_groups(ids)


def _to_arrow(values: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    data, missing = np.ma.getdata(values), np.ma.getmaskarray(values)
    if data.dtype.kind == "f":
        missing = missing | ~np.isfinite(data)
    if data.dtype.kind == "M":
        data, missing = data.astype("datetime64[D]"), missing | np.isnat(data)
    return pa.array(data, ARROW_TYPES.get(data.dtype.kind, pa.string()), mask=missing)
