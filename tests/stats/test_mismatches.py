"""Definitions that miss rows of the feeds, and a metric's table that is behind the events, from one real build."""

import pytest

from liftwell.event_mentions import event_filter
from tests.workspaces import EVENTS, Workspace

VISITORS = 600
# Thirty orders a day up to the given day of March, each by another visitor.
ORDERS = """
    select range as visitor_id, timestamp '2025-03-01 12:00:00' + to_days((range // 30)::int) as event_at
    from range({days} * 30) where range % {every} = 0
"""
# Every visitor orders every six hours, but the table was last loaded at 6:00 on March 8.
ORDERS_UNTIL_MORNING = f"""
    select visitors.range as visitor_id, times.range as event_at
    from range({VISITORS}) as visitors, range(date '2025-03-01', timestamp '2025-03-08 06:01', interval 6 hour) as times
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("mismatches"))
    workspace.metric("bought", type="conversion")
    workspace.metric("any_case", "lower(event_name) = 'purchase'", type="conversion")
    workspace.metric("on_purpose", "event_name = 'purchase' and event_name <> 'Purchase'", type="conversion")
    workspace.metric("viewed", "event_name = 'view'", type="conversion")
    workspace.metric("typo", "event_name = 'veiw'", type="conversion")
    for name, days, every in [("behind", 10, 1), ("loaded", 14, 1), ("quiet", 10, 30)]:
        workspace.metric(name, sql=ORDERS.format(days=days, every=every), type="conversion")

    workspace.metric("cut_short", sql=ORDERS_UNTIL_MORNING, type="count")

    def declare(name, primary="any_case", secondary=(), **definition):
        metrics = {"primary": primary, "secondary": list(secondary), "other": []}
        workspace.experiment(name, metrics=metrics, **definition)

    declare("sound", ["any_case", "on_purpose", "viewed", "loaded", "quiet"])
    declare("decides", "bought")
    declare("informs", secondary=["bought"])
    declare("mistyped", "typo")
    declare("triggered", trigger="views")
    declare("lagging", "behind")
    declare("open", "cut_short", window_days=2)
    declare("closed", "cut_short", window_days=2, closed_windows_only=True)
    declare("launched_late", start="2025-02-01", end=None, planned_visitors=3 * VISITORS)
    declare("early", start="2025-02-01", end="2025-02-10")
    declare("future", start="2025-06-01", end=None)
    for name in ("banner", "variants", "check_out"):
        declare(name)
    served = [
        "sound",
        "decides",
        "informs",
        "mistyped",
        "triggered",
        "lagging",
        "early",
        "launched_late",
        "Banner",
        "checkout",
    ]
    at = "2025-03-01 09:00"
    exposures = [(name, "AB"[i % 2], i, at) for name in served for i in range(VISITORS)]
    exposures += [("variants", "ABab"[i % 4], i, at) for i in range(VISITORS)]
    exposures += [
        (name, "AB"[i % 2], i, f"2025-03-{1 + i // 50:02} 09:00")
        for name in ("open", "closed")
        for i in range(VISITORS)
    ]
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", exposures)
    events = [(i, "2025-03-02 10:00", "purchase" if i < 80 else "Purchase", 1) for i in range(100)]
    events += [(i, f"2025-03-{1 + i % 20:02} 10:00", "view" if i else "View", 1) for i in range(VISITORS)]
    workspace.write_rows("data/events.csv", "visitor_id event_at event_name value", events)
    return workspace.build()


def test_only_the_mismatches_fail_and_only_wrong_verdicts_are_withheld(built):
    failed = built.query("from experiment_health where not passed")
    assert {(row["experiment"], row["reason"], row["withholds"]) for row in failed} == {
        ("decides", "misspelt_event", "all"),
        ("informs", "misspelt_event", None),
        ("mistyped", "unknown_event", None),
        ("mistyped", "empty_metric", None),
        ("triggered", "unknown_event", None),
        ("triggered", "all_left_out", None),
        ("lagging", "stale_metric", None),
        ("open", "stale_metric", None),
        ("closed", "stale_metric", None),
        ("early", "all_left_out", None),
        ("banner", "misspelt_experiment", "all"),
        ("variants", "misspelt_variant", "all"),
        ("variants", "undeclared_variant", None),
        ("check_out", "no_exposures", None),
    }


@pytest.mark.parametrize(
    ("experiment", "check", "words"),
    [
        ("decides", "event_names", "'purchase' is spelled 'Purchase' in 20 rows"),
        (
            "mistyped",
            "event_names",
            "No event is named 'veiw', which the metric typo reads. The nearest is 'view'",
        ),
        ("triggered", "event_names", "'views', which the trigger reads. The nearest is 'view'"),
        ("banner", "exposure_names", "'banner' is spelled 'Banner' in 600 rows"),
        ("variants", "exposure_names", "'A' is spelled 'a' in 150 rows"),
        ("check_out", "exposure_names", "The nearest is 'checkout'"),
        ("early", "exposure_names", "from 2025-03-01 to 2025-03-01"),
        ("lagging", "stale_metric", "behind (4)"),
    ],
)
def test_a_mismatch_is_named(built, experiment, check, words):
    assert words in built.row("experiment_health", experiment=experiment, check_name=check)["detail"]


def test_a_busy_table_that_is_behind_the_events_has_no_final_test(built):
    rows = built.query(
        "from experiment_results where metric in ('behind', 'loaded', 'quiet') and variant = 'B'"
    )
    assert {row["metric"]: (row["is_final"], row["is_partial"]) for row in rows} == {
        "behind": (False, True),
        "loaded": (True, False),
        "quiet": (True, False),
    }
    assert built.row("experiments", experiment="lagging")["decision"] == "keep_running"


def test_days_remaining_go_at_the_pace_since_the_first_exposure(built):
    # A third of the planned visitors came in the 20 days from March 1.
    assert built.row("experiments", experiment="launched_late")["days_remaining"] == 2 * 20


def test_windows_close_only_as_far_as_the_metrics_own_table_reaches(built):
    def result(experiment):
        row = built.row("experiment_results", experiment=experiment, variant="B")
        return row["visitors"], row["waiting_visitors"], pytest.approx(row["mean"]), row["is_partial"]

    # 25 enter a day. Two days hold 8 orders, and those of March 1 to 5 are over; March 6 has all 8, and March 7 has 4.
    assert result("closed") == (5 * 25, 7 * 25, 8, False)
    assert result("open") == (7 * 25, 5 * 25, (6 * 8 + 4) / 7, True)


@pytest.mark.parametrize(
    ("condition", "wanted"),
    [
        ("e.EVENT_NAME in ('a', 'it''s') or event_name='b' and page = 'c'", ("a", "it's", "b")),
        ("-- don't use event_name = 'old'\n event_name = 'a--b' /* event_name = 'c' */", ("a--b",)),
        ("lower(event_name) = 'a' or event_name not in ('b') or event_name != 'c'", ()),
        ("event_name = '{{ var('goal') }}'", ()),
    ],
)
def test_the_event_names_in_a_metric(condition, wanted):
    assert event_filter(f"select * from {EVENTS} where {condition}").wanted == wanted
