"""What docs/bi.md and docs/postgres.md hand to dashboards, on the demo's results."""

import math
import os
import re
import statistics
from datetime import datetime

import pytest
import yaml

from liftwell.catalog import history_table, result_tables
from liftwell.definitions.postgres import Postgres
from liftwell.errors import InputError
from liftwell.package import PACKAGE_ROOT
from liftwell.publishing.build import Build
from tests.publishing.builds import one_test, publish_rows
from tests.publishing.postgres_server import PASSWORD

DOCS = PACKAGE_ROOT / "docs"


def sql_in(page):
    return re.findall(r"```sql\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def superset(folder):
    return [yaml.safe_load(path.read_bytes()) for path in (DOCS / "superset" / folder).rglob("*.yaml")]


@pytest.fixture
def demo_in_postgres(demo, postgres):
    from liftwell.publishing.postgres import loaded_into_postgres

    tables, build = [*result_tables().values(), history_table()], Build("demo", datetime(2025, 7, 1), None)
    with loaded_into_postgres(Postgres(), tables, demo.root / "results", build):
        pass
    return postgres


def test_each_query_gives_rows_and_the_same_in_both_databases(demo, demo_in_postgres):
    assert len(sql_in("bi.md")) >= 10
    for query in sql_in("bi.md"):
        rows = [tuple(row.values()) for row in demo.query(query)]
        assert rows, query
        assert sorted(demo_in_postgres.execute(query).fetchall(), key=repr) == sorted(rows, key=repr)


def test_the_superset_dashboard_fits_the_tables(demo_in_postgres):
    datasets = {dataset["uuid"]: dataset for dataset in superset("datasets")}
    for dataset in datasets.values():
        columns = [column["column_name"] for column in dataset["columns"]]
        source = f"({dataset['sql']}) as rows" if "sql" in dataset else dataset["table_name"]
        for selected in (", ".join(columns), *(metric["expression"] for metric in dataset["metrics"])):
            assert demo_in_postgres.execute(f"select {selected} from {source}").fetchone()
    charts = superset("charts")
    for chart in charts:
        dataset, options = datasets[chart["dataset_uuid"]], chart["params"]
        known = {each["column_name"] for each in dataset["columns"]} | {
            each["metric_name"] for each in dataset["metrics"]
        }
        used = [name for key in ("all_columns", "groupby", "metrics") for name in options.get(key, [])]
        used += [options[key] for key in ("metric", "x_axis") if key in options]
        assert used and set(used) <= known
    [dashboard] = superset("dashboards")
    placed = {
        part["meta"]["uuid"] for name, part in dashboard["position"].items() if name.startswith("CHART")
    }
    assert placed == {chart["uuid"] for chart in charts}


def test_the_documented_rights_are_enough(tmp_path, postgres, monkeypatch, few_tables):
    postgres.execute(f"create role loader login password '{PASSWORD}'; create role dashboards")
    postgres.execute(*sql_in("postgres.md"))
    monkeypatch.setenv(
        "LIFTWELL_POSTGRES_URL", os.environ["LIFTWELL_POSTGRES_URL"].replace("owner:", "loader:")
    )
    for _ in range(2):  # the grants outlast a build
        publish_rows(tmp_path, one_test(), postgres={"target_schema": "liftwell"})
    postgres.execute("set role dashboards")
    assert postgres.execute("select count(*) from experiment_results").fetchone() == (2,)
    with pytest.raises(InputError, match="permission denied"):
        publish_rows(tmp_path, one_test(), postgres={"target_schema": "another"})


def test_no_published_figure_is_nan_or_infinite(demo):
    doubles = demo.query("select table_name, column_name from duckdb_columns() where data_type = 'DOUBLE'")
    checks = [
        f"""select '{each["column_name"]}' from {each["table_name"]} where not isfinite("{each["column_name"]}")"""
        for each in doubles
    ]
    assert demo.query(" union all ".join(checks)) == []


def test_the_program_totals_follow_from_the_decisions(demo):
    decided = demo.query("from experiments where decision in ('ship', 'stop')")
    program = demo.query("from program_results order by decision_date, experiment")
    winners = [row for row in decided if row["decision"] == "ship"]
    assert program[-1]["win_rate"] == pytest.approx(len(winners) / len(decided))
    assert program[-1]["median_days_to_decision"] == statistics.median(
        row["days_to_decision"] for row in program
    )

    checkout = demo.row("experiments", experiment="checkout")
    days = (checkout["first_crossing_date"] - checkout["start_date"]).days + 1
    assert demo.row("program_results", experiment="checkout")["days_to_decision"] == days

    lifts = [
        demo.row(
            "posteriors",
            experiment=row["experiment"],
            metric="conversion",
            variant=row["recommended_variant"],
        )["shrunken_lift"]
        for row in winners
        if row["metric"] == "conversion"
    ]
    last = [row for row in program if row["metric"] == "conversion"][-1]
    assert len(lifts) > 1
    assert last["cumulative_shrunken_lift"] == pytest.approx(math.prod(1 + lift for lift in lifts) - 1)
