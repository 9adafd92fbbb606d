"""A workspace in a temporary folder, built through real dbt."""

import csv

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
            return connection.execute(f"use main_liftwell; {sql}").to_arrow_table().to_pylist()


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
        path.write_text(text)
        return path

    def configure(self, **settings):
        self.settings |= settings
        self.write("liftwell.yml", yaml.safe_dump(self.settings))

    def write_rows(self, name, columns, rows):
        with self.write(name, "").open("w", newline="") as file:
            csv.writer(file).writerows([columns.split(), *rows])

    def experiment(self, name, **definition):
        defaults = {"start": "2025-03-01", "end": "2025-03-15", "control": "A", "variants": {"A": 1, "B": 1}}
        self.write(f"experiments/{name}.yml", yaml.safe_dump(defaults | definition, sort_keys=False))

    def metric(self, name, where="event_name = 'purchase'", columns="value", sql=None, **meta):
        sql = sql or f"select visitor_id, event_at, {columns} from {EVENTS} where {where}"
        self.write(f"models/metrics/{name}.sql", f"{{{{ config(meta={meta!r}) }}}}\n{sql}\n")

    def build(self, *arguments):
        run_dbt(self.root, ["build", *arguments])
        return self
