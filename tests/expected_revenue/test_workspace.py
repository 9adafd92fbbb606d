"""One subscription workspace, followed through its life by real dbt builds."""

from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from liftwell.cli import app
from liftwell.errors import InputError
from liftwell.expected_revenue.store import ModelStore
from liftwell.expected_revenue.versions import version_fault
from liftwell.workspace import load_workspace
from stats_py.expected_revenue.simulation import SEGMENTS, simulate_customers
from tests.workspaces import EVENTS, Workspace

DAY = 86_400
FIRST_DAY = np.datetime64("2024-06-01", "s")
COUNT, DAYS, HORIZON = 5000, 300, 100
BLOCK = {
    "start_event": "trial_start",
    "revenue_event": "payment",
    "refund_event": "refund",
    "horizon_days": HORIZON,
    "segments": list(SEGMENTS),
}
IDS = np.char.add("v", np.arange(COUNT).astype(str))
STARTED_AT = FIRST_DAY + np.arange(COUNT) * (DAYS * DAY // COUNT) + 1800
CUSTOMERS = simulate_customers(np.random.default_rng(7), COUNT)
# name -> start and end. Everyone is exposed a minute before their trial starts, and odd numbers get B.
EXPERIMENTS = {
    "trained_on": ("2024-06-10", "2024-07-10"),
    "matured": ("2024-11-01", "2024-11-25"),
    "running": ("2025-02-20", "2025-04-01"),
    "later": ("2025-03-12", "2025-04-01"),
}
LATE, ERASED, ON_A_DEVICE = 4600, 4601, 4602
SCORES = "select * from trial_scores order by model_version, visitor_id"


def enrolled(experiment, variant, before=None):
    start, end = EXPERIMENTS[experiment]
    exposed_at = STARTED_AT - 60
    is_in = (exposed_at >= np.datetime64(start)) & (exposed_at < np.datetime64(before or end))
    return np.flatnonzero(is_in & (np.arange(COUNT) % 2 == "AB".index(variant)))


def subscription_workspace(root):
    feeds = [
        {"type": "events", "path": "data/events.parquet"},
        {"type": "exposures", "path": "data/exposures.csv"},
        {"type": "identities", "path": "data/identities.csv"},
    ]
    workspace = Workspace(root, feeds=feeds, expected_revenue=BLOCK)
    exposures = [
        (name, variant, IDS[number], STARTED_AT[number] - 60)
        for name in EXPERIMENTS
        for variant in "AB"
        for number in enrolled(name, variant)
    ]
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", exposures)
    workspace.write_rows("data/identities.csv", "anonymous_id user_id", [("device", IDS[ON_A_DEVICE])])
    workspace.metric("trial_started", "event_name = 'trial_start'", type="conversion")
    workspace.write(
        "models/trial_features/weekend_use.sql",
        f"select visitor_id, event_at from {EVENTS} where event_name = 'app_opened' and isodow(event_at) > 5",
    )
    for name, (start, end) in EXPERIMENTS.items():
        metrics = {"primary": ["expected_revenue"], "secondary": ["trial_started"]}
        workspace.experiment(name, start=start, end=end, window_days=1, metrics=metrics)
    return workspace


def corrected(events):
    """One trial gains a late event, one is erased, and one's start arrives under a device id."""
    late = {"visitor_id": IDS[LATE], "event_at": (STARTED_AT[LATE] + 2 * DAY).item()}
    late = pa.Table.from_pylist([late | {"event_name": "trial_cancelled"}], events.schema)
    events = pa.concat_tables([events.filter(pc.field("visitor_id") != IDS[ERASED]), late])
    moved = pc.and_(pc.equal(events["visitor_id"], IDS[ON_A_DEVICE]), pc.is_valid(events["plan"]))
    return events.set_column(0, "visitor_id", pc.if_else(moved, "device", events["visitor_id"]))


def snapshot(workspace):
    tables = ("experiment_results", *(f"expected_revenue_{x}" for x in ("models", "backtests", "health")))
    results, models, backtests, health = (workspace.query(f"from {table} order by all") for table in tables)
    return SimpleNamespace(
        results={(row["experiment"], row["metric"], row["variant"]): row for row in results},
        models=models,
        backtests=backtests,
        health=health,
        scores={(row["model_version"], row["visitor_id"]): row for row in workspace.warehouse(SCORES)},
        store={path.name: path.read_bytes() for path in workspace.root.glob("revenue_models/*")},
    )


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    workspace = subscription_workspace(tmp_path_factory.mktemp("subscriptions"))
    events = CUSTOMERS.events(pa.array(IDS), STARTED_AT)
    pq.write_table(events, workspace.root / "data/events.parquet")

    def build(as_of):
        workspace.configure(as_of=as_of)
        return snapshot(workspace.build())

    young, trained = build("2024-08-01"), build("2025-03-10")
    pq.write_table(corrected(events), workspace.root / "data/events.parquet")
    next_days = build("2025-03-11")
    (workspace.root / "warehouse.duckdb").unlink()
    from_scratch = snapshot(workspace.build("--full-refresh"))
    retraining = CliRunner().invoke(app, ["retrain", str(workspace.root)])
    retrained = snapshot(workspace)
    workspace.configure(expected_revenue=BLOCK | {"horizon_days": 120})
    outdated = snapshot(workspace.build())
    return SimpleNamespace(
        workspace=workspace,
        young=young,
        trained=trained,
        next_day=next_days,
        from_scratch=from_scratch,
        retraining=retraining,
        retrained=retrained,
        outdated=outdated,
    )


def test_too_little_history_gives_a_reason_and_the_rest_is_built(life):
    result = life.young.results["trained_on", "expected_revenue", "B"]
    assert (result["mean"], result["p_value"], result["reason"]) == (None, None, "no_mature_cohort")
    assert life.young.results["trained_on", "trial_started", "B"]["mean"] == 1
    assert [model["reason"] for model in life.young.models] == ["no_mature_cohort"]
    assert not life.young.store


def test_the_metric_is_the_day_seven_score_of_visitors_who_have_had_seven_days(life):
    numbers = enrolled("running", "B", before="2025-03-03")
    scores = [life.trained.scores[1, IDS[number]]["scores"][6] for number in numbers]
    result = life.trained.results["running", "expected_revenue", "B"]
    assert (result["visitors"], result["mean"]) == (len(numbers), pytest.approx(np.mean(scores)))
    assert result["waiting_visitors"] == len(enrolled("running", "B", before="2025-03-10")) - len(numbers)


def test_realised_revenue_is_net_of_refunds_and_ends_at_the_horizon(life):
    [row] = [
        r for r in life.trained.backtests if (r["experiment"], r["proxy"]) == ("matured", "expected_revenue")
    ]
    treated, control = (CUSTOMERS.revenue(HORIZON)[enrolled("matured", arm)].mean() for arm in "BA")
    assert row["revenue_lift"] == pytest.approx(treated / control - 1)


def test_an_experiment_that_the_model_saw_is_no_back_test(life):
    reasons = {(row["experiment"], row["reason"]) for row in life.trained.backtests}
    assert reasons == {("trained_on", "used_in_training"), ("matured", None)}


def test_weekly_health_accounts_for_every_trial(life):
    weeks = [row for row in life.trained.health if row["dimension"] == "all"]
    started, scored = (np.sum(np.datetime64(day) > STARTED_AT) for day in ("2025-03-10", "2025-03-03"))
    assert sum(row["trials"] for row in weeks) == scored
    assert sum(row["waiting_trials"] for row in weeks) == started - scored


def test_a_users_feature_reaches_the_model(life):
    assert "feature:weekend_use" in ModelStore(life.workspace.root).read(1).training.model.encoding.signals


def test_a_daily_build_scores_only_new_days_and_changed_trials(life):
    before, after = life.trained.scores, life.next_day.scores
    changed = {key for key in after.keys() & before.keys() if after[key] != before[key]}
    assert changed == {key for key, row in before.items() if row["known_days"] < 45} - {(1, IDS[ERASED])}
    for key in changed - {(1, IDS[LATE])}:
        assert after[key]["reused_days"] == before[key]["known_days"] == after[key]["known_days"] - 1
    assert after[1, IDS[LATE]]["reused_days"] == 0
    assert (1, IDS[ERASED]) not in after


def test_a_late_event_changes_no_score_from_before_it(life):
    before, after = (build.scores[1, IDS[LATE]]["scores"] for build in (life.trained, life.next_day))
    assert before[:2] == after[:2]
    assert after[2] < before[2]


def test_daily_scores_equal_those_from_scratch_and_the_store_survives(life):
    daily, scratch = (
        {k: row["scores"] for k, row in b.scores.items()} for b in (life.next_day, life.from_scratch)
    )
    assert daily == scratch
    assert life.from_scratch.store == life.trained.store


def test_retraining_leaves_begun_experiments_their_version(life):
    assert life.retraining.exit_code == 0
    assert "Trained revenue model 2" in life.retraining.stderr
    versions = [(row["is_current"], row["experiments"]) for row in life.retrained.models]
    assert versions == [(False, "matured, running, trained_on"), (True, "later")]
    before, after = (b.results["matured", "expected_revenue", "B"] for b in (life.trained, life.retrained))
    assert after["mean"] == pytest.approx(before["mean"], rel=1e-12)


def test_a_changed_horizon_neither_retrains_nor_scores(life):
    assert life.outdated.store == life.retrained.store
    result = life.outdated.results["matured", "expected_revenue", "B"]
    assert (result["mean"], result["reason"]) == (None, "model_outdated")
    assert "horizon_days: 100" in life.outdated.models[0]["detail"]


def test_an_edited_feature_outdates_the_model_and_new_line_ends_do_not(life):
    life.workspace.configure(expected_revenue=BLOCK)
    root, version = life.workspace.root, ModelStore(life.workspace.root).read(1)
    feature = root / "models/trial_features/weekend_use.sql"
    sql = feature.read_text()
    feature.write_text(sql.replace(" where ", "\r\nwhere "))
    assert version_fault(version, load_workspace(root)) is None
    feature.write_text(sql.replace("> 5", "> 4"))
    assert "weekend_use.sql has changed" in version_fault(version, load_workspace(root))


def test_a_feature_without_a_time_is_refused(life):
    undated = f"select visitor_id, null::timestamp as event_at from {EVENTS}"
    life.workspace.write("models/trial_features/undated.sql", undated)
    with pytest.raises(InputError, match=r"trial_features/undated\.sql: event_at is null"):
        life.workspace.build("--select", "undated+2")


def test_retraining_needs_the_block(tmp_path):
    outcome = CliRunner().invoke(app, ["retrain", str(Workspace(tmp_path).root)])
    assert outcome.exit_code == 1
    assert "has no expected_revenue block" in outcome.stderr
