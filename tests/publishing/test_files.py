import json
import resource
from datetime import datetime

import duckdb
import pytest

from liftwell.catalog import result_tables
from liftwell.errors import InputError
from liftwell.package import PACKAGE_ROOT
from liftwell.results import open_results, query_results
from liftwell.table_reference import table_reference
from tests.publishing.builds import VISITORS, one_test, publish_rows


def test_every_table_and_column_is_described_and_stamped(tmp_path):
    build = publish_rows(tmp_path, one_test() | VISITORS, publish_visitors=True)

    tables = query_results(tmp_path, "select table_name, comment from duckdb_tables()")
    columns = query_results(tmp_path, "select * from duckdb_columns() where not internal")
    names = {table["table_name"] for table in tables}
    assert names > {*result_tables(), "verdict_history", "visitor_exposures"}
    assert names == {path.stem for path in (tmp_path / "results").glob("*.parquet")}
    assert [row for row in tables + columns if not row["comment"]] == []
    for stamp in ("build_id", "as_of"):
        assert {row["table_name"] for row in columns if row["column_name"] == stamp} == names
    assert query_results(tmp_path, "select distinct build_id, as_of from experiment_results") == [
        {"build_id": build.id, "as_of": datetime(2025, 3, 10)}
    ]
    plain = {"VARCHAR", "BOOLEAN", "INTEGER", "BIGINT", "DOUBLE", "DATE", "TIMESTAMP"}
    assert {row["data_type"] for row in columns} <= plain
    [cell] = query_results(tmp_path, "select levels from visitor_cells")
    assert json.loads(cell["levels"]) == ["red", 'a "b"']


def test_visitor_ids_go_once_they_are_switched_off(tmp_path, few_tables):
    publish_rows(tmp_path, VISITORS, publish_visitors=True)
    publish_rows(tmp_path, VISITORS)

    assert not list((tmp_path / "results").rglob("visitor_*"))
    assert len(list((tmp_path / "results" / ".builds").iterdir())) == 1
    assert query_results(tmp_path, "from duckdb_tables() where table_name like 'visitor%'") == []


def test_an_open_reader_neither_blocks_a_build_nor_sees_half_of_it(tmp_path, few_tables):
    publish_rows(tmp_path, one_test(visitors=100))
    parquet = str(tmp_path / "results" / "experiment_results.parquet")
    with open_results(tmp_path) as reader:
        for visitors in (200, 300, 400):
            publish_rows(tmp_path, one_test(visitors=visitors))
        assert reader.sql("select max(visitors) from experiment_results").fetchall() == [(100,)]
    assert duckdb.read_parquet(parquet).max("visitors").fetchall() == [(400,)]


def test_a_file_that_does_not_fit_on_the_disk_is_not_published(tmp_path, few_tables):
    publish_rows(tmp_path, one_test(visitors=100))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(
        resource.RLIMIT_FSIZE, (300_000, limits[1])
    )  # the Parquet files fit; the database does not
    try:
        with pytest.raises(duckdb.Error, match="File too large"):
            publish_rows(tmp_path, one_test(visitors=200))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert query_results(tmp_path, "select distinct visitors from experiment_results") == [{"visitors": 100}]
    publish_rows(tmp_path, one_test(visitors=300))
    assert query_results(tmp_path, "select sum(visitors) as total from verdict_history") == [{"total": 400}]


def test_the_file_is_in_the_format_of_duckdb_1_0(tmp_path, few_tables):
    publish_rows(tmp_path, one_test())
    header = (tmp_path / "results" / "liftwell.duckdb").read_bytes()[8:20]
    assert (header[:4], int.from_bytes(header[4:], "little")) == (b"DUCK", 64)


def test_the_table_reference_is_current():
    stored = (PACKAGE_ROOT / "docs" / "tables.md").read_text(encoding="utf-8")
    assert stored == table_reference(), "Run: python -m liftwell.table_reference > docs/tables.md"


def test_a_failure_after_the_switch_says_that_the_results_were_published(tmp_path, few_tables):
    (tmp_path / "results" / "allocations.json").mkdir(parents=True)
    with pytest.raises(InputError, match=r"(?s)^The results were published.*allocations\.json"):
        publish_rows(tmp_path, one_test(visitors=100))
    assert query_results(tmp_path, "select distinct visitors from experiment_results") == [{"visitors": 100}]
