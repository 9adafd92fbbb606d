import gzip
import json
from datetime import UTC, datetime

import pytest

from liftwell.errors import InputError
from liftwell.feeds.snowplow_fields import ENRICHED_FIELDS
from tests.feeds.staged import Staged, ga4_event, pack, write_json_lines

TEN = datetime(2025, 3, 2, 10, tzinfo=UTC)
# What the `events` model keeps of the staged rows.
DISTINCT = "(select distinct on (event_id, visitor_id, event_name) * from events order by event_at)"


def test_the_ga4_sample(reference_data, tmp_path):
    staged = Staged(reference_data, cache=tmp_path, type="ga4", path="ga4")
    counts = "select count(*), count(distinct visitor_id), count(distinct visit_id) from events"
    assert staged.rows(counts) == [(24_219, 19_210, 20_705)]
    orders = "select count(*), count(distinct visitor_id), sum(value) from {} where event_name = 'purchase'"
    assert staged.rows(orders.format("events")) == [(624, 599, 41_529)]
    assert staged.rows(orders.format(DISTINCT)) == [(618, 599, 41_233)]


def test_a_ga4_parameter_is_found_in_any_slot(tmp_path):
    events = [
        ga4_event(session_engaged={"string_value": "1"}),
        ga4_event(a={}, session_engaged={"int_value": "1"}),
    ]
    write_json_lines(tmp_path / "events_20250302.json", events)
    staged = Staged(tmp_path, type="ga4", path=".", columns={"engaged": "event_params.session_engaged"})
    assert staged.rows("select engaged, event_at from events") == [(1, TEN), (1, TEN)]


def test_a_finished_ga4_day_replaces_its_intraday_table(tmp_path):
    for table in (
        "events_20250302",
        "events_intraday_20250302",
        "events_intraday_20250303",
        "users_20250302",
    ):
        write_json_lines(tmp_path / f"{table}.json", [ga4_event(table)])
    staged = Staged(tmp_path, type="ga4", path=".")
    assert staged.column("visitor_id") == ["events_20250302", "events_intraday_20250303"]
    assert staged.left_out() == {"intraday_of_finished_day": 1}


def test_a_ga4_table_replaces_only_those_of_its_own_property(tmp_path):
    kept = ["analytics_1/events_20250302", "analytics_2/events_fresh_20250302"]
    for table in (*kept, "analytics_2/events_intraday_20250302"):
        write_json_lines(tmp_path / f"{table}.json", [ga4_event(table)])
    assert Staged(tmp_path, type="ga4", path=".").column("visitor_id") == kept


def test_ga4_payments_are_in_dollars_like_orders(tmp_path):
    events = [
        ga4_event(name=name, value={"int_value": value}) | {"event_value_in_usd": dollars}
        for name, value, dollars in (
            ("refund", 1500, 10),
            ("in_app_purchase", 1990000, 1.99),
            ("rated", 9, 1),
        )
    ]
    write_json_lines(tmp_path / "e.json", events)
    assert Staged(tmp_path, type="ga4", path=".").column("value") == [10, 1.99, 9]


@pytest.mark.parametrize("placeholder", ["(not set)", "undefined", ""])
def test_a_placeholder_joins_neither_people_nor_orders(tmp_path, placeholder):
    unset = {"user_id": placeholder, "ecommerce": {"transaction_id": placeholder}}
    write_json_lines(
        tmp_path / "e.json", [ga4_event("p1", "purchase", at) | unset for at in (1740909600, 1740909700)]
    )
    staged = Staged(tmp_path, type="ga4", path=".")
    assert len(set(staged.column("event_id"))) == 2
    assert staged.rows("from identities") == []


def test_a_file_that_is_not_ga4_is_refused(tmp_path):
    write_json_lines(tmp_path / "e.json", [ga4_event(), {"name": "x"}])
    with pytest.raises(InputError, match=r"e\.json, record 2, column 'event_timestamp'"):
        Staged(tmp_path, type="ga4", path=".")


def test_the_snowplow_sample(reference_data, tmp_path):
    staged = Staged(reference_data, cache=tmp_path, type="snowplow", path="snowplow", identities=False)
    counts = (
        "count(*), count_if(event_name = 'page_view'), count(distinct visitor_id), count(distinct visit_id)"
    )
    assert staged.rows(f"select {counts} from events") == [(160, 50, 42, 46)]
    assert staged.rows(f"select {counts} from {DISTINCT}") == [(157, 49, 42, 46)]


def entity(schema, **data):
    return {"schema": f"iglu:{schema}/jsonschema/1-0-2", "data": data}


def test_snowplow_gives_the_same_from_the_stream_and_from_the_warehouse(tmp_path):
    shop = "com.snowplowanalytics.snowplow.ecommerce"
    tests = [
        entity("com.acme/ab_test", test=name, arm=arm) for name, arm in (("banner", "A"), ("price", "B"))
    ]
    action = entity(f"{shop}/snowplow_ecommerce_action", type="transaction")
    order = entity(f"{shop}/transaction", transaction_id="t1", revenue=30)
    base = {
        "domain_userid": "d1",
        "derived_tstamp": "2025-03-02 10:00:00.000",
        "collector_tstamp": "2025-03-03",
    }
    view = base | {"event_id": "e1", "event_name": "page_view", "page_urlpath": '/"a\\'}
    buy = base | {"event_id": "e2", "event_name": "snowplow_ecommerce_action", "user_id": "u1"}
    play = base | {"event_id": "e3", "event_name": "event", "se_action": "play", "se_value": "2"}
    stream = [
        view | {"contexts": json.dumps({"data": [entity("com.acme/ab_test_two", arm="X"), *tests]})},
        buy | {"unstruct_event": json.dumps({"data": action}), "contexts": json.dumps({"data": [order]})},
        play,
    ]
    lines = "".join("\t".join(row.get(name, "") for name in ENRICHED_FIELDS) + "\n" for row in stream)
    (tmp_path / "part-1.gz").write_bytes(gzip.compress(lines.encode()))
    shop = shop.replace(".", "_")
    warehouse = [
        view | {"contexts_com_acme_ab_test_1_0_2": [test["data"] for test in tests]},
        buy
        | {f"unstruct_event_{shop}_snowplow_ecommerce_action_1": action["data"]}
        | {f"contexts_{shop}_transaction_1": [order["data"]]},
        play,
    ]
    write_json_lines(tmp_path / "events.jsonl", warehouse)
    exposure = {
        "column": "contexts_com_acme_ab_test_1.arm",
        "experiment_column": "contexts_com_acme_ab_test_1.test",
    }
    for path in ("part-1.gz", "events.jsonl"):
        staged = Staged(tmp_path, timezone="Asia/Tokyo", type="snowplow", path=path, exposure=exposure)
        assert staged.rows("select event_name, value, event_id, event_at from events") == [
            ("page_view", None, "e1", TEN),
            ("purchase", 30, "order:t1", TEN),
            ("play", 2, "e3", TEN),
        ]
        assert staged.rows("select experiment, variant from exposures order by all") == [
            ("banner", "A"),
            ("price", "B"),
        ]
        assert staged.rows("select anonymous_id, user_id from identities") == [("d1", "u1")]


@pytest.mark.parametrize("key", ["variantName", "variant_name"])
def test_a_snowplow_key_is_found_as_any_loader_spells_it(tmp_path, key):
    base = {"event_id": "e", "domain_userid": "d", "event": "page_view", "derived_tstamp": "2025-03-02 10:00"}
    entities = [{"variantName": "A"}, {"variant_name": "B"}]
    write_json_lines(tmp_path / "e.jsonl", [base | {"contexts_com_acme_ab_1": [one]} for one in entities])
    exposure = {"column": f"contexts_com_acme_ab.{key}", "experiment": "banner"}
    staged = Staged(tmp_path, type="snowplow", path=".", exposure=exposure)
    assert staged.rows("select variant from exposures order by all") == [("A",), ("B",)]


def test_a_snowplow_app_names_its_visitor_in_the_session(tmp_path):
    session = entity("com.snowplowanalytics.snowplow/client_session", userId="phone")
    row = {
        "event_id": "e",
        "derived_tstamp": "2025-03-02 10:00:00",
        "contexts": json.dumps({"data": [session]}),
    }
    (tmp_path / "e.tsv").write_text("\t".join(row.get(name, "") for name in ENRICHED_FIELDS))
    columns = {"visitor_id": "contexts_com_snowplowanalytics_snowplow_client_session.userId"}
    assert Staged(tmp_path, type="snowplow", path=".", columns=columns).column("visitor_id") == ["phone"]


def test_the_segment_sample(reference_data, tmp_path):
    staged = Staged(reference_data, cache=tmp_path, type="segment", path="segment")
    assert staged.rows("select event_name, page from events") == [("page_view", "/product")]
    assert staged.rows("select anonymous_id, user_id from identities") == [
        ("507f191e810c19729de860ea", "97980cfea0067")
    ]


def test_segment_reads_an_event_from_its_own_table_and_not_from_tracks(tmp_path):
    common = "id,anonymous_id,user_id,timestamp"
    at = "2025-03-02 10:00:00"
    (tmp_path / "order_completed").mkdir()
    files = {
        "tracks.csv": f"{common},event\nm1,a1,,{at},experiment_viewed\n"
        f"m2,,u1,{at},order_completed\nm3,a1,,{at},rated",
        "experiment_viewed_20250302.csv": f"{common},experiment_id,variation_id,variation_name\n"
        f"m1,a1,,{at},x1,2,B",
        "order_completed/part-0.csv": f"{common},event,revenue,total\nm2,,u1,{at},order_completed,25,31",
        "identifies.csv": f"{common}\nm4,a1,u1,{at}",
        "users.csv": "id,email\nu1,someone@example.com",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    staged = Staged(tmp_path, type="segment", path=".")
    assert staged.rows("select event_name, visitor_id, value from events order by all") == [
        ("experiment_viewed", "a1", None),
        ("identify", "a1", None),
        ("purchase", "u1", 25),
        ("rated", "a1", None),
    ]
    assert staged.left_out() == {"read_from_own_table": 2}
    assert staged.rows("select experiment, variant, visitor_id, exposed_at from exposures") == [
        ("x1", "B", "a1", TEN)
    ]
    assert staged.rows("select anonymous_id, user_id from identities") == [("a1", "u1")]


def test_segment_tables_may_carry_their_schema_but_orders_need_their_own_name(tmp_path):
    row = "id,anonymous_id,timestamp,event{}\nm1,a1,2025-03-02,order_completed{}"
    (tmp_path / "shop.tracks.csv").write_text(row.format("", ""))
    orders = tmp_path / "shop.order_completed.csv"
    orders.write_text(row.format(",order_id,revenue", ",o1,5"))
    assert Staged(tmp_path, type="segment", path=".").column("value") == [5]
    orders.rename(tmp_path / "shop.orders.csv")
    with pytest.raises(InputError, match="Name the file after its table"):
        Staged(tmp_path, type="segment", path=".")


@pytest.mark.parametrize(
    "name", ["{}_view.csv", "{}_0_0_0.csv", "{}0000_part_00.csv", "{}000.csv", "{}_view-000000000001.csv"]
)
def test_segment_tables_as_warehouses_name_their_exports(tmp_path, name):
    common, row = "id,anonymous_id,timestamp", "m1,a1,2025-03-02 10:00"
    (tmp_path / name.format("pages")).write_text(f"{common}\n{row}")
    (tmp_path / name.format("tracks")).write_text(f"{common},event\n{row},order_completed")
    (tmp_path / name.format("order_completed")).write_text(f"{common},order_id,revenue\n{row},o1,5")
    found = Staged(tmp_path, type="segment", path=".").rows(
        "select event_name, value from events order by all"
    )
    assert found == [("page_view", None), ("purchase", 5)]


def test_segment_orders_in_a_tracks_table_of_another_name_are_refused(tmp_path):
    for name in ("order_completed", "all_calls"):
        (tmp_path / f"{name}.csv").write_text(
            "id,anonymous_id,timestamp,event\nm1,a,2025-03-02,order_completed"
        )
    with pytest.raises(InputError, match=r"all_calls\.csv, row 2.* is in `order_completed` too"):
        Staged(tmp_path, type="segment", path=".")


@pytest.mark.parametrize("null", [r"\N", r"\\N"])
def test_a_warehouse_null_is_no_name_and_no_user(tmp_path, null):
    (tmp_path / "experiment_viewed.csv").write_text(
        "id,anonymous_id,user_id,timestamp,experiment_id,variation_id,variation_name\n"
        f"m1,a1,{null},2025-03-02 10:00,x1,2,{null}"
    )
    staged = Staged(tmp_path, type="segment", path=".")
    assert staged.rows("select variant from exposures") == [("2",)]
    assert staged.rows("from identities") == []


def test_orders_in_several_currencies_are_not_added_up(tmp_path):
    rows = [f"m{n},a,2025-03-02 10:00,5,{currency}" for n, currency in enumerate(["", "EUR", "eur", "JPY"])]
    (tmp_path / "order_completed.csv").write_text(
        "\n".join(["id,anonymous_id,timestamp,revenue,currency", *rows])
    )
    with pytest.raises(InputError, match="row 5, column 'currency': 'JPY' is in another currency"):
        Staged(tmp_path, type="segment", path=".")
    staged = Staged(tmp_path, type="segment", path=".", columns={"currency": "currency"})
    assert staged.column("currency") == [None, "EUR", "eur", "JPY"]


def test_snowplow_orders_need_one_currency_unless_they_were_converted(tmp_path):
    base = {"event": "transaction", "domain_userid": "d", "derived_tstamp": "2025-03-02 10:00", "tr_total": 5}
    orders = [base | {"event_id": currency, "tr_currency": currency} for currency in ("EUR", "JPY")]
    write_json_lines(tmp_path / "e.jsonl", orders)
    with pytest.raises(InputError, match="'JPY' is in another currency"):
        Staged(tmp_path, type="snowplow", path=".")
    write_json_lines(
        tmp_path / "e.jsonl", [one | {"tr_total_base": 2, "base_currency": "USD"} for one in orders]
    )
    assert Staged(tmp_path, type="snowplow", path=".").column("value") == [2, 2]


def test_a_feed_has_one_currency_across_its_files(tmp_path):
    order = {
        "event": "transaction",
        "domain_userid": "d",
        "derived_tstamp": "2025-03-02 10:00",
        "tr_total": 5,
    }
    for day, currency in enumerate(["EUR", None, "eur"]):
        write_json_lines(tmp_path / f"{day}.jsonl", [order | {"event_id": str(day), "tr_currency": currency}])
    assert Staged(tmp_path, type="snowplow", path="*.jsonl").column("value") == [5, 5, 5]
    write_json_lines(tmp_path / "3.jsonl", [order | {"event_id": "3", "tr_currency": "JPY"}])
    with pytest.raises(InputError, match=r"3\.jsonl.* are in JPY, and those of 0\.jsonl in EUR"):
        Staged(tmp_path, type="snowplow", path="*.jsonl")


def test_ga4_as_one_array_in_a_zip(tmp_path):
    pack(tmp_path / "e.json.zip", {"e.json": json.dumps([ga4_event("p1"), ga4_event("p2")], indent=2)})
    assert Staged(tmp_path, type="ga4", path=".").column("visitor_id") == ["p1", "p2"]
