"""What the SQL takes for granted in DuckDB. A new version that changes one of these changes results silently."""

import glob
from datetime import datetime
from zoneinfo import available_timezones

import duckdb
import pytest

from liftwell.definitions.values import to_utc


@pytest.mark.parametrize(
    "claim",
    [
        # An absent cap, end or `as_of` bounds nothing.
        "greatest(1, null) = 1 and least(null, 2) = 2",
        # One comparison finds both NaN and infinity.
        "'nan'::double > 'inf'::double and 'nan'::double = 'nan'::double",
        # Bad data in one experiment raises no error for the others.
        "(select not isfinite(var_samp(x)) from (values ('inf'::double), (1)) as t (x))",
        "(select not isfinite(var_samp(x)) from (values (1e200), (1)) as t (x))",
        "7 / 2 = 3.5 and cast(0.6e0 as bigint) = 1",
        "(select min_by(x, y) = 2 and arg_min_null(x, y) is null from (values (null, 1), (2, 2)) as t (x, y))",
        "(select list(x order by x) = ['B', 'a', 'é', null] from unnest(['é', null, 'a', 'B']) as t (x))",
        "trim(chr(160) || ' a' || chr(12288)) = 'a'",
        # A checksum sees values that swap columns or rows, and two that change together.
        "hash(1, 2) <> hash(2, 1) and hash('a', 'a') <> hash('b', 'b') and hash('') <> hash(null::text)",
        "hash(hash('a', 1))::hugeint + hash(hash('b', 2)) <> hash(hash('a', 2))::hugeint + hash(hash('b', 1))",
    ],
)
def test_it_holds(claim):
    assert duckdb.sql(f"select {claim}").fetchall() == [(True,)]


def test_duckdb_and_python_agree_on_every_time_zone():
    winter_and_summer = [datetime(year, month, 15) for year in (2024, 2026, 2027) for month in (1, 7)]
    repeated_and_skipped = {datetime(2024, 11, 3, 1, 30): 6, datetime(2025, 3, 9, 2, 30): 7}
    query = (
        "select z, t, make_timestamp(epoch_us(timezone(z, t))) from unnest(?) as a (z), unnest(?) as b (t)"
    )
    rows = duckdb.execute(query, [sorted(available_timezones()), winter_and_summer]).fetchall()
    assert len(rows) > 3000
    assert [(zone, time) for zone, time, utc in rows if to_utc(time, zone) != utc] == []
    rows = duckdb.execute(query, [["America/New_York"], list(repeated_and_skipped)]).fetchall()
    assert {time: utc.hour for _, time, utc in rows} == repeated_and_skipped


def test_escaped_paths_name_one_file_each_and_file_index_follows_their_order(tmp_path):
    paths = [tmp_path / f"{name}.parquet" for name in ("z*", "a?", "ab", "[ab]", "b", "{a,b}", "k=1")]
    for number, path in enumerate(paths):
        duckdb.sql(f"select {number} as number").write_parquet(str(path))
    query = "select number, file_index from read_parquet(?) where number > 1 order by all"
    rows = duckdb.execute(query, [[glob.escape(str(path)) for path in paths]]).fetchall()
    assert rows == [(number, number) for number in range(2, len(paths))]
