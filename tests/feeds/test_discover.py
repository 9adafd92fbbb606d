from typer.testing import CliRunner

from liftwell.cli import app
from liftwell.workspace import load_workspace
from tests.feeds.staged import deliver, ga4_event, hit, write_json_lines
from tests.workspaces import Workspace


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())


def test_drafts_are_valid_definitions_and_edits_to_them_are_kept(tmp_path):
    workspace = Workspace(tmp_path, timezone="Asia/Tokyo")
    variants = ["007", "Control: old # page", "null", "007"]
    exposures = [("Big Test", name, f"v{n}", "2025-03-01T20:00:00Z", "tv") for n, name in enumerate(variants)]
    exposures += [("../escape", name, "v1", "2025-03-01", "tv") for name in "AB"]
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at device", exposures)
    workspace.write_rows(
        "data/events.csv", "visitor_id event_at event_name", [("v1", "2025-03-02", "buy")] * 3
    )
    run("add-metric", "conversion", tmp_path)

    output = run("discover", tmp_path)
    assert "Big Test, 2025-03-02 to 2025-03-02 007 2 visitors" in output
    assert "buy 1 visitors 3 events" in output
    assert [path.name for path in tmp_path.rglob("*.yml") if "experiments" in path.parts] == ["_Big Test.yml"]
    assert "the name cannot be a file's" in output
    assert not load_workspace(tmp_path).experiments

    with (tmp_path / "experiments" / "_Big Test.yml").open("a") as draft:
        draft.write("window_days: 3\n")
    run("discover", tmp_path, "--declare")
    experiment = load_workspace(tmp_path).experiments["Big Test"]
    assert (experiment.control, experiment.window_days) == ("Control: old # page", 3)
    assert experiment.variants == dict.fromkeys(variants, 1)


def test_a_vendor_feed_without_exposures_is_shown_its_likely_columns(tmp_path):
    hits = [
        hit(n // 4, post_evar5=f"Checkout - {'AB'[n // 4 % 2]}", evar5="", post_prop1=n % 4, post_evar9=n)
        for n in range(400)
    ]
    deliver(tmp_path / "adobe", hits)
    events = [
        ga4_event(f"p{n}", arm={"int_value": n % 2}, ga_session_id={"int_value": n}) for n in range(200)
    ]
    write_json_lines(tmp_path / "ga4" / "events_20250302.json", events)
    Workspace(tmp_path, feeds=[{"type": name, "path": name} for name in ("adobe", "ga4")])
    output = run("discover", tmp_path)
    assert "could hold a variant: post_evar5: 'Checkout - " in output
    assert "could hold a variant: event_params.arm" in output
    assert "post_evar9" not in output and "ga_session_id" not in output
