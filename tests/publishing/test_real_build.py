"""Through dbt: what no lighter test of the publisher can show."""

from tests.publishing.postgres_server import PASSWORD
from tests.workspaces import Workspace


def test_the_history_outlives_the_warehouse_and_no_secret_is_written(tmp_path, postgres):
    workspace = Workspace(tmp_path, postgres={"target_schema": "liftwell"}, as_of="2025-03-03")
    visitors = [(f"visitor-{i}", "AB"[i % 2], f"2025-03-0{1 + i // 10} 12:00:00") for i in range(40)]
    exposures = [("checkout", variant, visitor, time) for visitor, variant, time in visitors]
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", exposures)
    purchases = [(visitor, time, "purchase", 5) for visitor, _, time in visitors[::3]]
    workspace.write_rows("data/events.csv", "visitor_id event_at event_name value", purchases)
    workspace.metric("conversion", type="conversion")
    workspace.experiment("checkout", metrics={"primary": ["conversion"]})
    ramp = [{"start": "2025-03-02", "variants": {"old": 1, "new": 3}}]
    workspace.experiment(
        "unsplit", control="old", variants=["old", "new"], ramp=ramp, metrics={"primary": "conversion"}
    )
    workspace.build()

    weights = workspace.row("variants", variant="new")
    assert (weights["first_weight"], weights["last_weight"]) == (None, 0.75)
    for table in workspace.query("show tables"):
        assert "visitor-" not in str(workspace.query(f"from {table['name']}"))

    (tmp_path / "warehouse.duckdb").unlink()
    workspace.configure(as_of="2025-03-05", publish_visitors=True)
    workspace.build("--full-refresh")

    query = "select visitors from verdict_history where experiment = 'checkout' order by recorded_at"
    assert workspace.query(query) == [{"visitors": 10}, {"visitors": 20}]
    assert postgres.execute(query).fetchall() == [(10,), (20,)]
    assert workspace.row("variants", variant="B")["first_weight"] == 0.5
    assert workspace.row("metrics")["primary_experiments"] == 2
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        assert PASSWORD.encode() not in path.read_bytes(), path
    assert postgres.execute("select count(distinct visitor_id) from visitor_exposures").fetchone() == (40,)
