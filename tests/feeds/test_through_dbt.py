"""Vendors' feeds, visits and the ready-made metrics, through one real build."""

from datetime import datetime, timedelta

import pytest

from liftwell.errors import InputError
from liftwell.standard_metrics import add_metric, standard_metrics
from tests.feeds.staged import deliver, ga4_event, hit, write_json_lines
from tests.workspaces import Workspace

EXPOSED = datetime(2025, 3, 2, 10)
DAY = 86_400
# visitor -> (seconds after exposure, name, then any of value, page, cost and category)
JOURNEYS = {
    "a1": [
        (0, "page_view", None, "home"),
        (20, "product_view", None, "shoe"),
        (30, "cart_add", None, "shoe"),
        (40, "checkout", None, "checkout"),
        (100, "purchase", 50, "thanks", 30, "fiction"),
        (100 + 1801, "page_view", None, "home"),
        (7 * DAY, "page_view"),
        (-10 * DAY, "subscription_payment"),
        (26 * DAY, "subscription_payment"),
    ],
    "a2": [
        (0, "page_view", None, "home"),
        (1800, "cart_add", None, "checkout"),
        (1810, "product_view", None, "shoe"),
        (1820, "checkout", None, "checkout"),
        (1830, "purchase", 10, "thanks", 4, "travel"),
        (1840, "purchase", 30, "thanks", 20, "travel"),
        (1850, "click"),
        (1860, "nps_answer", 99),
        (1870, "nps_answer", 9),
        (1880, "nps_answer", 0),
        (1880, "satisfaction_answer", 3),
        (-29 * DAY, "subscription_payment"),
        (9 * DAY, "subscription_payment"),
    ],
    "a3": [
        (0, "page_view"),
        (5, "nps_answer", 7),
        (5, "satisfaction_answer", 4),
        (DAY, "subscription_payment"),
    ],
    "a4": [(-1, "page_view"), (14 * DAY, "page_view"), (-31 * DAY, "subscription_payment")],
    "b1": [(0, "product_view"), (10, "cart_add"), (20, "checkout")],
    "b1's account": [(30, "purchase", 5, None, 1, "travel")],
}


def write_adobe(folder):
    order = {"post_event_list": "1", "post_product_list": ";a;1;40"}
    hits = [
        hit(n, post_tnt="", post_evar5=f"resent - {'AB'[n % 2]}", hitid_high=n, hitid_low=1, **order)
        for n in range(10)
    ]
    deliver(folder, hits, "shop_2025-03-02")
    deliver(folder, hits, "shop_20250302-100000", "zip")
    late = 1740909600 + 45 * DAY
    target = [
        hit(20, post_tnt="77:0:0"),
        hit(21, post_tnt="77:1:0"),
        hit(21, late, post_tnt="77:1:0", **order),
    ]
    for name in ("shop_2025-03-03", "shop_2025-03-04"):  # the same again, in a feed that has no hit ids
        deliver(folder, [one | {"post_evar5": ""} for one in [*target, target[0] | order]], name)
    return {"column": "post_evar5", "pattern": "(?P<experiment>.+) - (?P<variant>.+)"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("feeds")
    exposure = write_adobe(root / "adobe")
    signed_in = ga4_event("p1", "purchase", 1740909700) | {
        "user_id": "u9",
        "ecommerce": {"purchase_revenue": 8},
    }
    seen = [ga4_event(visitor, arm={"string_value": arm}) for visitor, arm in (("p1", "B"), ("p2", "A"))]
    write_json_lines(root / "ga4" / "events_20250302.json", [*seen, signed_in, signed_in])
    feeds = [{"type": kind, "path": f"data/{kind}.csv"} for kind in ("events", "exposures", "identities")]
    feeds += [
        {"type": "adobe", "path": "adobe", "exposure": [exposure, {"column": "post_tnt"}]},
        {"type": "ga4", "path": "ga4", "exposure": {"column": "event_params.arm", "experiment": "signed_in"}},
        {"type": "segment", "path": "segment"},
    ]
    workspace = Workspace(root, feeds=feeds, as_of="2025-05-01")
    pages = [("m1", "s1", f"2025-03-{day}", f"2025-03-{day}") for day in ("02", "09")]
    workspace.write_rows("segment/pages.csv", "id anonymous_id timestamp received_at", pages)
    events = [
        (visitor, EXPOSED + timedelta(seconds=after), *rest, *[None] * (5 - len(rest)))
        for visitor, journey in JOURNEYS.items()
        for after, *rest in journey
    ]
    workspace.write_rows("data/events.csv", "visitor_id event_at event_name value page cost category", events)
    exposures = [("standard", name[0].upper(), name, EXPOSED) for name in ("a1", "a2", "a3", "a4", "b1")]
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", exposures)
    workspace.write_rows("data/identities.csv", "anonymous_id user_id", [("b1", "b1's account")])
    for name in standard_metrics():
        add_metric(root, name)
    workspace.experiment("standard", metrics={"primary": ["conversion"]})
    orders = {"primary": ["transactions"], "other": []}
    workspace.experiment("resent", metrics=orders)
    workspace.experiment("signed_in", metrics=orders)
    workspace.experiment("77", metrics=orders, control="0", variants={"0": 1, "1": 1})
    return workspace.build()


def arms(built, experiment):
    query = "select variant, visitors, mean from experiment_results where experiment = ? order by variant"
    return [tuple(row.values()) for row in built.query(query, experiment)]


def test_hits_that_are_delivered_twice_count_once(built):
    assert arms(built, "resent") == [("A", 5, 1), ("B", 5, 1)]


def test_an_order_that_still_names_a_finished_target_test_is_outside_it(built):
    assert arms(built, "77") == [("0", 1, 1), ("1", 1, 0)]


def test_a_ga4_visitor_who_signs_in_stays_one_visitor(built):
    assert arms(built, "signed_in") == [("A", 1, 0), ("B", 1, 1)]


def test_a_segment_message_counts_once(built):
    assert built.warehouse("select day(event_at) as day from events where visitor_id = 's1'") == [{"day": 2}]


def test_a_visit_ends_after_half_an_hour_of_silence(built):
    query = "select visitor_id, seconds from visits where day(started_at) = 2 and visitor_id in ('a1', 'a2')"
    assert sorted(tuple(row.values()) for row in built.warehouse(query)) == [
        ("a1", 0),
        ("a1", 100),
        ("a2", 1880),
    ]


@pytest.mark.parametrize(
    ("metric", "mean"),
    [
        ("conversion", 2 / 4),
        ("transactions", 3 / 4),
        ("revenue", 90 / 4),
        ("order_size", 90 / 3),
        ("profit", (20 + 6 + 10) / 4),
        ("click_through", 1 / 4),
        ("clicks_per_view", 1 / 5),
        ("time_on_site", (100 + 1880 + 5) / 4),
        ("time_on_screen", (60 + 10 + 10) / 4),
        ("bounce", 4 / 6),
        ("funnel", 1 / 4),
        ("retention", 1 / 4),
        ("renewal", 1 / 2),
        ("nps", (100 + 0) / 2),
        ("satisfaction", 1 / 2),
    ],
)
def test_ready_made_metric(built, metric, mean):
    row = built.row("experiment_results", experiment="standard", metric=metric, variant="A")
    assert row["mean"] == pytest.approx(mean)


def test_a_funnel_follows_a_person_from_device_to_account(built):
    assert built.row("experiment_results", experiment="standard", metric="funnel", variant="B")["mean"] == 1


def test_a_metric_is_never_copied_over_the_users_own(built):
    with pytest.raises(InputError, match="already exists"):
        add_metric(built.root, "NPS")
    with pytest.raises(InputError, match="Did you mean 'retention'"):
        add_metric(built.root, "retension")


def test_a_broken_delivery_leaves_the_last_results(built):
    broken = built.root / "adobe" / "shop_2025-03-09.zip"
    broken.write_bytes((built.root / "adobe" / "shop_20250302-100000.zip").read_bytes()[:-30])
    with pytest.raises(InputError, match=r"shop_2025-03-09\.zip: the file is damaged"):
        built.build()
    assert arms(built, "resent") == [("A", 5, 1), ("B", 5, 1)]


def test_an_answer_off_the_scale_is_counted(built):
    assert built.row("exclusions", metric="nps", reason="no_valid_value")["rows"] == 1
