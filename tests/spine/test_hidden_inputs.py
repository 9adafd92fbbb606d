"""Numbers that rest on more than the feeds' values: types, collations, hooks and the project's own macros."""

from datetime import time

import pytest

from liftwell.dbt_run import run_dbt
from tests.workspaces import EVENTS, Workspace

SALES = """
select visitor_id, event_at::timestamp as event_at, name collate nocase as event_name, price, buyer as user,
    {amount} as amount
from (values
    ('v1', '2025-03-03 10:00', 'purchase', '20', 'ann'),
    ('v1', '2025-03-04 10:00', 'PURCHASE', '5', null),
    ('v1', '2025-03-05 10:00', 'view', 'free', null),
    ('o1', '2025-03-05 10:00', 'purchase', '1', null),
    ('o2', '2025-03-05 10:00', 'purchase', '1', null)
) as sales (visitor_id, event_at, name, price, buyer)"""
DATEADD = "{%% macro duckdb__dateadd(part, count, time) %%}{{ time }} + interval %d day{%% endmacro %%}"
SHARED = {
    # name: (condition, columns, v1's outcome)
    "amounts": ("event_name = 'purchase'", "amount as value", 200),
    "named": ("event_name = 'purchase'", "case when user is not null then 1 end as value", 1),
    "cased": ("event_name in ('purchase', 'view')", "(event_name in ('Purchase', 'view'))::int as value", 3),
    "large": ("price::double > 10 and event_name = 'purchase'", "price::double as value", 20),
    "doubled": ("price <> 'free' and price::double > 10 or price = 'none'", "2 * price::double as value", 40),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    feeds = [{"type": kind, "path": f"data/{kind}.csv"} for kind in ("exposures", "identities")]
    feeds += [{"type": "events", "path": f"data/{name}.csv"} for name in ("web", "app")]
    shop = Workspace(tmp_path_factory.mktemp("shop"), as_of="2025-04-01")
    shop.configure(feeds=[{"type": "events", "model": "sales"}, *feeds])
    shop.write(
        "dbt_project.yml", (shop.root / "dbt_project.yml").read_text() + "models: {+full_refresh: true}"
    )
    shop.write("models/sales.sql", SALES.format(amount="100"))
    shop.write("macros/dateadd.sql", DATEADD % 1)
    shop.write("models/audiences/everyone.sql", f"select visitor_id from {EVENTS}")
    shop.write_rows("data/identities.csv", "anonymous_id user_id", [("a", "b")])
    shop.write_rows("calls.csv", "visitor_id event_at", [("v1", "2025-03-03 10:00")])
    for name, points in (("web", 10), ("app", 30)):
        repeat = ("v1", "2025-01-03 10:00", "bonus", "e1", points, 0.5)
        shop.write_rows(f"data/{name}.csv", "visitor_id event_at event_name event_id points amount", [repeat])
    shop.metric("points", "event_name = 'bonus'", "points as value", type="sum")
    shop.experiment("early", start="2025-01-01", end="2025-01-15", metrics={"primary": "points", "other": []})
    for name, (where, columns, _) in SHARED.items():
        shop.metric(name, where, columns, type="sum")
    shop.metric("bought", type="conversion", window_days=1)
    shop.metric("calls", sql=f"from '{shop.root}/calls.csv'", type="count")
    late = "{{ dbt.dateadd('day', 1, 'event_at') }}"
    shop.metric("late", sql=f"select visitor_id, {late} as event_at from {EVENTS}", type="count")
    hook = "{{ config(materialized='table', post_hook='delete from {{ this }} where day(event_at) = 4') }}"
    shop.metric("hooked", sql=f"{hook} select visitor_id, event_at from {EVENTS}", type="count")
    shop.experiment("plain", metrics={"primary": [*SHARED], "other": ["hooked"]})
    shop.experiment("delayed", metrics={"primary": "late", "other": ["calls"]})
    shop.experiment("targeted", metrics={"primary": "bought", "other": []}, audience="everyone")
    exposures = [(name, "A", "v1") for name in ("plain", "delayed", "targeted")] + [("plain", "B", "v2")]
    rows = [(*row, "2025-03-02 10:00") for row in exposures] + [("early", "A", "v1", "2025-01-02 10:00")]
    shop.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", rows)
    return shop.build()


def mean(shop, metric):
    return shop.row("experiment_results", metric=metric, variant="A")["mean"]


def other_buyers(shop):
    return shop.warehouse("from untested_totals")[0]["total"]


def test_a_plain_filter_gives_what_its_own_query_does(shop):
    assert {name: mean(shop, name) for name in SHARED} == {name: row[2] for name, row in SHARED.items()}
    assert mean(shop, "hooked") == 2


def test_a_macro_behind_dbts_a_link_between_untested_visitors_and_the_order_of_feeds(shop):
    assert (mean(shop, "late"), other_buyers(shop), mean(shop, "points")) == (3, 2, 10)
    shop.write("macros/dateadd.sql", DATEADD % 11)
    shop.write_rows("data/identities.csv", "anonymous_id user_id", [("o1", "o2")])
    *feeds, web, app = shop.settings["feeds"]
    shop.configure(feeds=[*feeds, app, web])
    shop.build()
    assert (mean(shop, "late"), other_buyers(shop), mean(shop, "points")) == (1, 1, 30)
    assert shop.warehouse("select experiment from experiment_status where not is_stale") == [
        {"experiment": "plain"}
    ]
    assert shop.warehouse("from visitor_keys where visitor_id = 'v2'")


def test_another_experiments_metric_shows_an_untested_visitor_sooner(shop):
    shop.write_rows("calls.csv", "visitor_id event_at", [(who, "2025-03-03 10:00") for who in ("o1", "o2")])
    assert other_buyers(shop.build()) == 0


def test_a_new_type_for_the_same_digits(shop):
    shop.write("models/sales.sql", SALES.format(amount="1.00"))
    assert mean(shop.build(), "amounts") == 2


def switch_on_a_feature(shop):
    """Its table may hold rows from when it was last in use."""
    shop.metric("kinds", columns="price as value", type="category", listed_only=True)


def turn_old_numbers_into_text(shop):
    shop.write_rows(
        "data/web.csv", "visitor_id event_at event_name points", [("v9", "2025-03-30 10:00", "x", "n")]
    )


@pytest.mark.parametrize("change", [switch_on_a_feature, turn_old_numbers_into_text])
def test_a_change_on_none_of_its_days_reaches_an_experiment(shop, change):
    fingerprint = "select fingerprint from experiment_status where experiment = 'plain'"
    before = shop.warehouse(fingerprint)
    change(shop)
    run_dbt(shop.root, ["run", "--select", "+experiment_status"])
    assert shop.warehouse(fingerprint) != before


def test_the_future_begins_at_a_local_midnight(shop):
    """Otherwise a day's summary would hold rows on both sides of it."""
    del shop.settings["as_of"]
    shop.configure(timezone="Asia/Kolkata")
    run_dbt(shop.root, ["run", "--select", "+feed_reach"])
    assert shop.warehouse("select limit_at::time as utc from feed_reach") == [{"utc": time(18, 30)}]
