"""`liftwell plan` and `liftwell validate` in a workspace with five weeks of events."""

from datetime import date

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.power import NormalIndPower
from typer.testing import CliRunner

from liftwell.cli import app
from tests.workspaces import Workspace

FIRST_DAY, DAYS, VISITORS = np.datetime64("2025-03-01", "s"), 35, 12_000
DAY = 86_400
ONE_SCHEMA = "{% macro generate_schema_name(custom, node) %}{{ target.schema }}{% endmacro %}"


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def events():
    rng = np.random.default_rng(3)
    visitor = np.repeat(np.arange(VISITORS), rng.poisson(rng.gamma(1, 6, VISITORS)))
    is_purchase = rng.random(len(visitor)) < 0.1
    return {
        "visitor_id": visitor,
        "event_at": FIRST_DAY + rng.integers(DAYS * DAY, size=len(visitor)),
        "event_name": np.where(is_purchase, "purchase", "view"),
        "value": rng.lognormal(3, 0.7, len(visitor)) * is_purchase,
    }


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, events):
    """Planned with no experiment, and then validated on older data in a project that has one schema."""
    root = tmp_path_factory.mktemp("plan [1]")
    workspace = Workspace(root, feeds=[{"type": "events", "path": "events.parquet"}], as_of="2025-04-05")
    pq.write_table(pa.table(events), root / "events.parquet")
    workspace.metric("bought", type="conversion")
    workspace.metric("revenue", type="sum", window_days=7)
    workspace.metric("views", where="event_name = 'view'", type="count", lower_is_better=True)
    workspace.metric("refunds", where="event_name = 'refund'", type="sum")
    workspace.plan = run("plan", root, "--lift", "10%", "--weeks", 6)
    assert workspace.plan.exit_code == 0, workspace.plan.output
    workspace.configure(as_of="2025-04-03")
    workspace.write("macros/one_schema.sql", ONE_SCHEMA)
    workspace.write("models/audiences/most.sql", "select range as visitor_id from range(10000)")
    with duckdb.connect(root / "warehouse.duckdb") as warehouse:
        warehouse.execute("create table main.own_table as select 1 as one")
    workspace.validation = run("validate", root, "--audience", "most", "--event", "view")
    assert workspace.validation.exit_code == 0, workspace.validation.output
    return workspace


def totals(events, first_day, end_day, values, window_days=None):
    """Each visitor's total from their first event in the span, and over the 14 days before it."""
    who, at = events["visitor_id"], (events["event_at"] - FIRST_DAY).astype(int)
    entry = np.full(VISITORS, np.inf)
    is_inside = (at >= first_day * DAY) & (at < end_day * DAY)
    np.minimum.at(entry, who[is_inside], at[is_inside])
    closes = entry[who] + window_days * DAY if window_days else end_day * DAY
    spans = [(at >= entry[who]) & (at < closes), (at >= entry[who] - 14 * DAY) & (at < entry[who])]
    return [np.bincount(who, values * span, VISITORS)[np.isfinite(entry)] for span in spans]


def planned(workspace, metric, weeks, traffic_share=1, cuped=False):
    return workspace.row(
        "detectable_lifts", metric=metric, weeks=weeks, traffic_share=traffic_share, cuped=cuped
    )


@pytest.mark.parametrize(("weeks", "share"), [(1, 1), (2, 0.25)])
def test_a_mean_is_planned_from_the_last_weeks_whose_windows_closed(workspace, events, weeks, share):
    y, x = totals(events, DAYS - 7 - 7 * weeks, DAYS - 7, events["value"], window_days=7)
    row, adjusted = (planned(workspace, "revenue", weeks, share, cuped) for cuped in (False, True))
    assert (row["visitors"], row["days_to_verdict"]) == (int(len(y) * share), 7 * weeks + 7)
    remaining = 1 - stats.pearsonr(x, y).statistic ** 2
    for lift, unexplained in [(row["detectable_lift"], 1), (adjusted["detectable_lift"], remaining)]:
        treated = y * (1 + lift)
        spread = np.sqrt(unexplained * (y.var(ddof=1) + treated.var(ddof=1)) / 2)
        effect_size = (treated.mean() - y.mean()) / spread
        assert NormalIndPower().power(effect_size, len(y) * share / 2, alpha=0.04) == approx(0.8, abs=1e-4)


def test_a_rate_reaches_its_power_at_the_detectable_lift(workspace, events):
    bought = totals(events, DAYS - 21, DAYS, events["value"])[0] > 0
    control = bought.mean()
    treated = control * (1 + planned(workspace, "bought", 3)["detectable_lift"])
    error = np.sqrt((control * (1 - control) + treated * (1 - treated)) / (len(bought) / 2))
    assert stats.norm.cdf((treated - control) / error - stats.norm.isf(0.02)) == approx(0.8)


def test_the_weeks_needed_are_the_first_that_detect_the_wanted_lift(workspace):
    rows = [planned(workspace, "bought", weeks, cuped=True) for weeks in range(1, 6)]
    first = next(row["weeks"] for row in rows if row["detectable_lift"] <= 0.1)
    assert first > 1
    assert {row["weeks_needed"] for row in rows} == {first}
    assert f"A lift of +10.0% needs {first} weeks" in workspace.plan.output
    assert planned(workspace, "bought", 1, traffic_share=0.05)["weeks_needed"] is None


def test_what_cannot_be_planned_says_why(workspace):
    for metric, weeks, reason in [
        ("bought", 6, "no_history"),
        ("revenue", 5, "no_history"),
        ("refunds", 2, "zero_variance"),
    ]:
        row = planned(workspace, metric, weeks)
        assert (row["detectable_lift"], row["reason"]) == (None, reason)
    assert workspace.row("metric_validation", metric="refunds")["reason"] == "zero_variance"


@pytest.mark.parametrize("metric", ["bought", "revenue", "views"])
def test_verdicts_hold_their_error_rates(workspace, metric):
    row = workspace.row("metric_validation", metric=metric)
    assert row["passed"]
    assert 0.01 < row["false_positive_rate"] < 0.07 < row["peeking_false_positive_rate"]
    assert row["power"] == approx(0.8, abs=0.1)
    assert (row["planted_lift"] < 0) == (metric == "views")


def test_a_table_stays_with_the_date_of_its_data(workspace):
    assert planned(workspace, "bought", 1)["data_through"] == date(2025, 4, 4)
    assert workspace.row("metric_validation", metric="bought")["data_through"] == date(2025, 4, 2)


def test_a_rehearsal_leaves_nothing_behind(workspace):
    assert workspace.query("from experiment_results") == []
    with duckdb.connect(workspace.root / "warehouse.duckdb", read_only=True) as warehouse:
        tables = warehouse.sql("select name from (show all tables) where schema like '%rehearsal'").fetchall()
    assert tables == [("rehearsal_answer",)]


def test_a_rehearsal_spares_the_users_tables_in_its_schema(workspace):
    assert workspace.warehouse("from warehouse.main.own_table") == [{"one": 1}]


def test_an_audience_and_an_entry_event_choose_the_visitors(workspace, events):
    day = (events["event_at"] - FIRST_DAY).astype(int) // DAY
    enters = (day >= 19) & (day < 33) & (events["event_name"] == "view") & (events["visitor_id"] < 10_000)
    assert workspace.row("metric_validation", metric="bought")["visitors"] == len(
        set(events["visitor_id"][enters])
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--metric", "revnue"], "Did you mean 'revenue'?"),
        (["--audience", "members"], "there is no models/audiences/members.sql"),
        (["--lift", "5"], "5 would be +500%"),
        (["--weeks", "1000"], "weeks"),
    ],
)
def test_wrong_options_are_refused(workspace, options, message):
    outcome = run("plan", workspace.root, *options)
    assert outcome.exit_code == 1
    assert message in outcome.output
