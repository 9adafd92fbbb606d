import numpy as np
import pyarrow as pa
import pytest

from stats_py.groups import group_accumulate, group_argmax, group_sum
from stats_py.missing import all_reasons, first_reason, take
from stats_py.tables.columns import dates, find_rows, group_ids, look_up, matching_rows, to_table

COLUMNS = {
    "number": np.array([1.5, np.inf]),
    "count": np.ma.array([1, 2], mask=[False, True]),
    "text": np.array(["a", None], dtype=object),
    "day": np.array(["2025-03-01", "NaT"], dtype="datetime64[D]"),
}


def test_undefined_values_become_null():
    table = to_table(COLUMNS)
    assert table.to_pylist()[1] == dict.fromkeys(COLUMNS)
    np.testing.assert_array_equal(dates(table, "day"), COLUMNS["day"])


def test_an_empty_table_keeps_its_types():
    empty = to_table({name: values[:0] for name, values in COLUMNS.items()})
    assert empty.schema.types == [pa.float64(), pa.int64(), pa.string(), pa.date32()]
    assert len(find_rows(empty, empty, ["text", "day"])) == 0


def test_rows_match_by_key_and_null_is_a_key():
    ours = pa.table({"key": ["b", None, "a", "c"]})
    theirs = pa.table({"key": [None, "a", "b"], "value": [1, 2, 3]})
    assert group_ids(ours, ["key"]).tolist() == [1, 3, 0, 2]
    assert look_up(ours, theirs, ["key"])["value"].to_pylist() == [3, 1, 2, None]
    left, right = matching_rows(ours, pa.table({"key": ["a", "b", "a"]}), ["key"])
    assert (left.tolist(), right.tolist()) == ([0, 2, 2], [1, 0, 2])


def test_a_group_is_untouched_by_its_neighbours():
    values, group = np.array([1e300, np.nan, 1, 2, 3, 3]), np.array([0, 0, 1, 1, 1, 1])
    assert group_accumulate(np.add, values, group)[2:].tolist() == [1, 3, 6, 9]
    assert group_sum(values, group, 3)[1:].tolist() == [9, 0]
    assert group_argmax(values, group, 3).tolist() == [0, 4, -1]
    assert take(values, np.array([2, -1])) == pytest.approx([1, np.nan], nan_ok=True)


def test_reasons():
    conditions = {"a": np.array([True, False, False]), "b": np.array([True, True, False])}
    assert first_reason(conditions).tolist() == ["a", "b", None]
    assert all_reasons(conditions).tolist() == ["a, b", "b", None]
