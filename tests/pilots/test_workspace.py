"""Pilots through real dbt and the command."""

import csv
import json
import shutil
from datetime import date, datetime, timedelta
from pathlib import Path

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest
import yaml
from typer.testing import CliRunner

from liftwell.cli import app
from liftwell.errors import InputError
from liftwell.pilots.frozen import frozen_path, read_frozen
from stats_py.pilots.simulate import as_feeds, inject, simulate_chain
from tests.pilots.panels import design_at
from tests.workspaces import Workspace

CHAIN = simulate_chain(np.random.default_rng(8), stores=150, days=168)
DESIGN = design_at(CHAIN, 140, 28, CHAIN.store_ids[:15])
FEEDS = [{"type": kind, "path": f"data/{kind}.parquet"} for kind in ("store_sales", "stores")]
# Dairy is a fifth of every store. In the pilot it gains 30%, of which the other shelves lose two thirds.
BY_CATEGORY = """
    select store_id, date, category, turnover * (share + change * is_lifted) as turnover,
        margin * share as margin, case when category = 'other' then receipts end as receipts
    from (select *, (store_id <= 's015' and date >= $start)::int as is_lifted from sales),
        (values ('dairy', 0.2, 0.06), ('other', 0.8, -0.04)) as parts (category, share, change)
"""


def write_pilot(workspace, name, **changes):
    definition = {
        "start": DESIGN.start,
        "end": DESIGN.end,
        "stores": list(DESIGN.stores),
        "selection": "random",
    }
    workspace.write(f"pilots/{name}.yml", yaml.safe_dump(definition | changes))


def write_chain(workspace, chain):
    (workspace.root / "data").mkdir(exist_ok=True)
    for kind, rows in as_feeds(chain).items():
        pq.write_table(rows, workspace.root / "data" / f"{kind}.parquet")


def command(*arguments):
    return CliRunner().invoke(app, ["pilot", *map(str, arguments)])


def flags(workspace, pilot):
    return {
        row["check_name"]
        for row in workspace.query("from pilot_health where pilot = ? and not passed", pilot)
    }


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("chain"), feeds=FEEDS)
    write_chain(workspace, CHAIN)
    with duckdb.connect() as session:
        session.register("sales", as_feeds(CHAIN)["store_sales"])
        session.execute(f"create table totals as {BY_CATEGORY}", {"start": DESIGN.start})
        session.execute("""
            update totals set turnover = 0, receipts = 0 where store_id = 's001' and date = '2024-05-22';
            update totals set turnover = null where store_id = 's002' and date = '2024-05-23' and category = 'dairy';
            insert into totals from totals where store_id = 's003' and date >= '2024-05-20';
            insert into totals values ('s099', '2024-01-02', 'other', 5, 1, 1);
            insert into totals values ('s004', '2042-05-20', 'other', 5, 1, 1);
        """)
        session.table("totals").to_parquet(str(workspace.root / "data" / "store_sales.parquet"))
    days = "{{ ref('liftwell', 'store_days') }}"
    workspace.write(
        "models/store_metrics/cost_share.sql",
        "{{ config(meta={'lower_is_better': true}) }}\n"
        f"select store_id, date, turnover - margin as value, turnover as denominator from {days}",
    )
    write_pilot(workspace, "dairy", category="dairy")
    write_pilot(workspace, "costs", primary="cost_share")
    write_pilot(workspace, "typo", stores=["s001", "s0o2"])
    write_pilot(workspace, "no_such_shelf", category="diary")
    write_pilot(workspace, "next_year", start="2025-06-02", end="2025-06-30", stores=["s100", "s101"])
    return workspace.build()


def test_a_category_comes_with_the_rest_of_the_store(chain):
    truths = {"turnover": 0.02, "category_turnover": 0.3, "rest_of_store_turnover": -0.05, "traffic": 0}
    for metric, truth in truths.items():
        row = chain.row("pilot_results", pilot="dairy", metric=metric, is_default=True)
        assert row["lift_low"] < truth < row["lift_high"] < row["lift_low"] + 0.05
    assert "category_costs_rest_of_store" in flags(chain, "dairy")


def test_one_sql_file_adds_a_store_metric(chain):
    row = chain.row("pilot_results", pilot="costs", is_primary=True, is_default=True)
    # Turnover rose 2% and margin, a quarter of it, did not.
    assert row["lift"] == pytest.approx((1.02 - 0.25) / 1.02 / 0.75 - 1, abs=0.001)
    assert (row["metric"], row["verdict"]) == ("cost_share", "worse")


def test_zero_blank_repeated_and_stray_rows_are_reported_and_not_counted(chain):
    gaps = chain.query("select store_id, first_date from pilot_gaps where pilot = 'dairy' order by all")
    assert [tuple(gap.values()) for gap in gaps] == [("s001", date(2024, 5, 22)), ("s002", date(2024, 5, 23))]
    day = chain.row(
        "pilot_daily_results", pilot="dairy", metric="turnover", is_default=True, date=date(2024, 5, 22)
    )
    assert (day["stores"], day["actual"]) == (
        14,
        pytest.approx(1.02 * CHAIN.series["turnover"][1:15, 142].sum()),
    )
    assert {"pilot_store_gaps", "repeated_rows", "stray_dates", "several_totals"} <= flags(chain, "dairy")


@pytest.mark.parametrize(
    ("pilot", "expected"),
    [
        ("typo", ("withheld", "unknown_store")),
        ("no_such_shelf", ("withheld", "unknown_category")),
        ("next_year", ("running", "not_started")),
    ],
)
def test_a_pilot_that_cannot_be_judged_has_a_reason(chain, pilot, expected):
    row = chain.row("pilot_results", pilot=pilot, is_primary=True, is_default=True)
    assert (row["verdict"], row["reason"], row["lift"]) == (*expected, None)


def test_a_pilot_is_matched_and_validated_before_it_starts(chain):
    assert len(chain.query("from pilot_matches where pilot = 'next_year' and method = 'nearest_levels'")) == 2
    assert chain.row("pilot_validation", pilot="next_year", is_frozen=True)["runs"] == 400


def test_from_plan_to_verdict_with_a_method_that_stays_frozen(tmp_path):
    workspace = Workspace(tmp_path, feeds=FEEDS, as_of=DESIGN.start)
    write_chain(workspace, CHAIN)
    limits = [
        "--where",
        "region=north,east,west",
        "--effect",
        "2.5%",
        "--weeks",
        4,
        "--out",
        tmp_path / "table.csv",
    ]
    planned = command("plan", tmp_path, *limits, "--name", "shelves")
    assert planned.exit_code == 0, planned.output
    pilot = yaml.safe_load((tmp_path / "pilots" / "shelves.yml").read_text())
    assert (pilot["start"], pilot["selection"]) == (DESIGN.start, ["region", "size"])
    assert set(CHAIN.attributes["region"][CHAIN.among(pilot["stores"])]) <= {"north", "east", "west"}
    assert (
        len(
            {
                (row["alpha"], row["beta"])
                for row in csv.DictReader((tmp_path / "table.csv").read_text().splitlines())
            }
        )
        == 16
    )

    # Put a method there that validation would never choose, to see that the file alone decides.
    path = frozen_path(tmp_path, "shelves")
    stored = json.loads(path.read_text())
    stored["validation"]["method"] = "nearest_forecast"
    path.write_text(json.dumps(stored))
    assert "The method is nearest_forecast" in command("validate", tmp_path, "shelves").output
    write_chain(workspace, inject(CHAIN, design_at(CHAIN, 140, 28, pilot["stores"]), turnover=0.1))
    workspace.configure(as_of=None)
    (tmp_path / "warehouse.duckdb").unlink()
    assert "shelves: better, on turnover by nearest_forecast" in command("judge", tmp_path).output
    assert "changed_after_launch" not in flags(workspace, "shelves")

    workspace.write("pilots/shelves.yml", yaml.safe_dump(pilot | {"primary": "margin"}))
    assert "changed_after_launch" in flags(workspace.build("--full-refresh"), "shelves")


def test_receipt_lines_give_traffic_by_day_and_by_local_hour(tmp_path):
    feeds = [{"type": "store_sales", "path": "data/lines*.csv"}]
    workspace = Workspace(tmp_path, feeds=feeds, timezone="Asia/Tokyo")
    lines = []
    for store, day in np.ndindex(4, 4):
        for receipt, hour in enumerate([8, 8, 19] + [19] * (store < 2 and day >= 2)):
            sold_at = datetime(2025, 3, 1, hour) + timedelta(days=day)
            lines += [(f"00{store}", sold_at, receipt, shelf, 5 + store) for shelf in ("dairy", "bread")]
    # The last receipt has its bread twice, and its day is delivered again from the third line on.
    lines.append(lines[-1])
    workspace.write_rows("data/lines.csv", "store_id sold_at receipt_id category turnover", lines)
    workspace.write_rows("data/lines_again.csv", "store_id sold_at receipt_id category turnover", lines[-5:])
    write_pilot(workspace, "evenings", start="2025-03-03", end="2025-03-05", stores=["000", "001"])
    evenings = (
        "select store_id, date, 1 as value from {{ ref('liftwell', 'store_receipts') }} where local_hour"
    )
    workspace.write("models/store_metrics/evening_traffic.sql", f"{evenings} >= 18")
    workspace.write("models/store_metrics/night_traffic.sql", f"{evenings} >= 23")
    workspace.build()
    [last_day] = workspace.warehouse("from store_days where store_id = '003' and date = '2025-03-04'")
    assert (last_day["turnover"], last_day["receipts"], last_day["repeated_rows"]) == (7 * 8, 3, 5)
    assert workspace.row("pilot_results", metric="evening_traffic", is_default=True)["lift"] == 1
    assert (
        workspace.row("pilot_results", metric="night_traffic", is_default=True)["reason"]
        == "non_positive_baseline"
    )
    traffic = workspace.row("pilot_results", metric="traffic", is_default=True)
    assert (traffic["actual"], traffic["counterfactual"], traffic["reason"]) == (4, 3, "short_history")
    hours = workspace.query(
        "select hour, pilot_before, pilot_during, lift from pilot_hourly_traffic order by 1"
    )
    assert [tuple(row.values()) for row in hours] == [(8, 2, 2, 0), (19, 1, 2, 1)]


def test_a_frozen_file_of_the_first_format_opens_and_a_newer_one_is_refused(tmp_path):
    path = frozen_path(tmp_path, "old")
    path.parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("frozen_format_1.json"), path)
    frozen = read_frozen(tmp_path, "old")
    assert (frozen.validation.method, frozen.pilot.stores) == ("ridge", ("s017", "s042"))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 2}))
    with pytest.raises(InputError, match="newer Liftwell"):
        read_frozen(tmp_path, "old")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["validate", "diary"], "Did you mean 'dairy'?"),
        (["plan", "--name", "dairy"], "already"),
        (["plan", "--name", "../elsewhere"], "use letters"),
        (["plan", "--where", "north"], "region=north"),
        (["plan", "--store", "s001", "--stores", "5"], "neither"),
    ],
)
def test_a_wrong_command_says_what_to_type(chain, arguments, message):
    outcome = command(arguments[0], chain.root, *arguments[1:])
    assert outcome.exit_code == 1
    assert message in outcome.output
