import duckdb

from liftwell.feeds.staging import StagedFile
from liftwell.spark.files import readable_by_spark


def stand_in_for(path, columns):
    duckdb.sql(f"select {columns}").write_parquet(str(path))
    file = StagedFile(0, "events", path.name, str(path), {}, "", 1, {})
    return readable_by_spark(file, path.with_name("stand_in.parquet"), duckdb.connect()).parquet


def test_types_are_replaced_at_any_depth_and_names_are_not(tmp_path):
    nested = "{'UUID': [uuid()], 'TIME': timestamp_ns '2025-01-01', 'zoned': now()}"
    copy = stand_in_for(
        tmp_path / "a.parquet", f"{nested} as a, timetz '10:00:00+02' as b, interval 1 day as c"
    )
    expected = duckdb.sql("select {'UUID': [''], 'TIME': timestamp '2025-01-01', 'zoned': now()}, '', ''")
    assert duckdb.read_parquet(copy).types == expected.types


def test_only_a_name_that_spark_misreads_gets_a_link(tmp_path):
    assert stand_in_for(tmp_path / "a.parquet", "now()") == str(tmp_path / "a.parquet")
    assert stand_in_for(tmp_path / "10:00.parquet", "now()") == str(tmp_path / "stand_in.parquet")
    assert (tmp_path / "stand_in.parquet").readlink() == tmp_path / "10:00.parquet"
