"""A workspace in a temporary folder, built through real dbt."""

import csv
import io
import math

import duckdb
import yaml

from liftwell.dbt_run import run_dbt
from liftwell.results import query_results
from liftwell.scaffold import create_workspace

EVENTS = "{{ ref('liftwell', 'events') }}"


class Results:
    def __init__(self, root):
        self.root = root

    def query(self, sql, *parameters):
        """Rows of the published tables, as dicts."""
        return query_results(self.root, sql, list(parameters))

    def row(self, table, **where):
        conditions = " and ".join(f'"{column}" is not distinct from ?' for column in where)
        [row] = self.query(f"select * from {table} where {conditions or 'true'}", *where.values())
        return row

    def warehouse(self, sql):
        """Rows of any of Liftwell's models, as dicts."""
        with duckdb.connect(str(self.root / "warehouse.duckdb"), read_only=True) as connection:
            connection.execute("use main_liftwell")
            return connection.sql(sql).to_arrow_table().to_pylist()


class Workspace(Results):
    def __init__(self, root, **settings):
        """With no `feeds`, reads data/events.csv and data/exposures.csv."""
        super().__init__(root)
        create_workspace(root, examples=False)
        feeds = [{"type": kind, "path": f"data/{kind}.csv"} for kind in ("events", "exposures")]
        self.settings = {"feeds": feeds}
        self.configure(**settings)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
        return path

    def configure(self, **settings):
        self.settings |= settings
        self.write("liftwell.yml", yaml.safe_dump(self.settings))

    def write_rows(self, name, columns, rows):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([columns.split(), *rows])
        return self.write(name, text.getvalue())

    def experiment(self, name, **definition):
        defaults = {"start": "2025-03-01", "end": "2025-03-15", "control": "A", "variants": {"A": 1, "B": 1}}
        self.write(f"experiments/{name}.yml", yaml.safe_dump(defaults | definition, sort_keys=False))

    def metric(self, name, where="event_name = 'purchase'", columns="value", sql=None, **meta):
        sql = sql or f"select visitor_id, event_at, {columns} from {EVENTS} where {where}"
        self.write(f"models/metrics/{name}.sql", f"{{{{ config(meta={meta!r}) }}}}\n{sql}\n")

    def build(self, *arguments):
        run_dbt(self.root, ["build", *arguments])
        return self


def assert_same_results(one, other, skipped=("verdict_history",)):
    """Every published table has the same rows, with floats within 1e-9."""
    tables = [row["name"] for row in one.query("show tables") if row["name"] not in skipped]
    assert len(tables) > 5
    for table in tables:
        columns = [row for row in one.query(f"describe {table}") if row["column_name"] != "build_id"]
        exact_first = sorted(columns, key=lambda column: column["column_type"] == "DOUBLE")
        names = ", ".join(f'"{column["column_name"]}"' for column in exact_first)
        left, right = (results.query(f"select {names} from {table} order by all") for results in (one, other))
        assert len(left) == len(right), table
        for row, expected in zip(left, right, strict=True):
            for name, value in row.items():
                is_close = isinstance(value, float) and expected[name] is not None
                is_close = is_close and math.isclose(value, expected[name], rel_tol=1e-9, abs_tol=1e-9)
                assert is_close or value == expected[name], (table, name, row, expected)
