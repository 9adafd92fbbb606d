"""A feed of orders that is days behind the exposures, beside a feed of views that is not."""

from liftwell.report.site import write_report
from liftwell.verdicts import print_verdicts
from tests.workspaces import Workspace


def test_visitors_wait_for_the_feed_that_holds_their_metrics_events(tmp_path, capsys):
    files = {"orders": "events", "views": "events", "exposures": "exposures"}
    workspace = Workspace(
        tmp_path, feeds=[{"type": kind, "path": f"{name}.csv"} for name, kind in files.items()]
    )
    workspace.metric("bought", type="conversion")
    workspace.metric("viewed", "event_name = 'view'", type="conversion")
    workspace.experiment("e", metrics={"primary": "bought"})
    # 100 visitors a day for ten days. All view a page and half buy, but the orders stop after six days.
    times = [f"2025-03-{1 + i // 100:02} 10:00" for i in range(1000)]
    exposures = [("e", "AB"[i % 2], i, at) for i, at in enumerate(times)]
    workspace.write_rows("exposures.csv", "experiment variant visitor_id exposed_at", exposures)
    columns = "visitor_id event_at event_name value"
    workspace.write_rows("views.csv", columns, [(i, at, "view", 1) for i, at in enumerate(times)])
    workspace.write_rows(
        "orders.csv", columns, [(i, times[i], "purchase", 1) for i in range(600) if i % 4 < 2]
    )

    rows = workspace.build().query("from experiment_results where variant = 'B'")
    assert {row["metric"]: (row["visitors"], row["waiting_visitors"], row["mean"]) for row in rows} == {
        "bought": (300, 200, 0.5),
        "viewed": (500, 0, 1),
    }
    health = workspace.query("select check_name from experiment_health where not passed")
    assert health == [{"check_name": "stale_feed"}]

    print_verdicts(tmp_path)
    assert "Visitors who do not count yet in bought: 400." in capsys.readouterr().out
    page = write_report(tmp_path).parent / "experiments" / "e.html"
    assert page.read_text(encoding="utf-8").count("It leaves out 400\N{NO-BREAK SPACE}visitors") == 1
