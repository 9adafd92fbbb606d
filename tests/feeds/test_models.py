"""The user's own models as feeds and metrics: their column names, and their dates."""

import duckdb
import pytest

from liftwell.errors import InputError
from liftwell.feeds.names import snake_case
from tests.workspaces import Workspace

ODD_NAMES = ["deviceType", "Order Total (EUR)", "iOSVersion", "SKU", "größe cm"]
ORDERS = """
    select range as "Visitor ID", {day} as eventAt, 'purchase' as EventName,
        range % 10 as eventId, 'web' as salesChannel
    from range(20)
"""
OWN_TABLE = "select range as visitor_id, {day} as event_at from range(10)"
DAY = "date '2025-03-02'"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    feeds = [{"type": "events", "model": "orders"}, {"type": "exposures", "model": "shown"}]
    root = tmp_path_factory.mktemp("models")
    workspace = Workspace(root, feeds=feeds, timezone="America/New_York", as_of="2025-04-01")
    workspace.write("models/orders.sql", ORDERS.format(day=DAY))
    odd = ", ".join(f"'x' as \"{name}\"" for name in ODD_NAMES)
    workspace.write(
        "models/shown.sql",
        f"""select 'test' as experiment, ['A', 'B'][range % 2 + 1] as variant, range as visitorId, {odd},
        timestamp '2025-03-02 23:00:00' as exposed_at from range(40)""",
    )
    workspace.metric("as_in_files", where="sales_channel = 'web'", type="conversion")
    workspace.metric("as_in_the_model", where="salesChannel = 'web'", type="conversion")
    workspace.metric("own_table", sql=OWN_TABLE.format(day=DAY), type="conversion")
    workspace.experiment("test", metrics={"primary": "own_table"}, segments=["deviceType"])
    return workspace.build()


@pytest.mark.parametrize(
    ("metric", "mean"), [("as_in_files", 0.5), ("as_in_the_model", 0.5), ("own_table", 0.25)]
)
def test_an_order_on_the_day_of_exposure_is_an_outcome(built, metric, mean):
    assert built.row("experiment_results", metric=metric, variant="B")["mean"] == mean


def test_columns_are_named_as_those_of_files_are(built):
    [row] = built.warehouse("from exposures limit 1")
    assert {snake_case(name) for name in ODD_NAMES} <= set(row)
    assert built.row("segment_results", metric="own_table", variant="B")["segment"] == "x"
    assert built.warehouse("select max(event_id) as id from events") == [{"id": "9"}]


def test_a_metric_whose_times_are_all_midnight_is_refused(built):
    built.metric("own_table", sql=OWN_TABLE.format(day=f"{DAY}::timestamp"), type="conversion")
    with pytest.raises(InputError, match=r"own_table.sql: every event_at is at midnight.*as date"):
        built.build()


def test_a_feed_whose_times_are_all_midnight_is_refused(built):
    built.write("models/orders.sql", ORDERS.format(day=f"{DAY}::timestamp"))
    with pytest.raises(InputError, match="the feed orders, event 'purchase': every event_at is at midnight"):
        built.build()


def test_midnights_that_a_parquet_footer_hides_are_refused(built):
    duckdb.sql("""
        select range as visitor_id, if(range in (0, 20), 'view', 'purchase') as event_name,
            timestamptz '2025-03-01 00:00:00Z' + to_minutes(1440 * range + (event_name = 'view')::int) as event_at
        from range(21)
    """).to_parquet(str(built.root / "events.parquet"))
    built.configure(feeds=[{"type": "events", "path": "events.parquet"}, built.settings["feeds"][1]])
    for metric in built.root.glob("models/metrics/as_in_*.sql"):
        metric.unlink()
    with pytest.raises(InputError, match=r"events.parquet, event 'purchase'.*files of their own"):
        built.build()
