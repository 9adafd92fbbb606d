"""Ways in which experiment analysis goes wrong, each as a tiny experiment built through real dbt.

Unless a case says otherwise it runs from 1 to 15 March, A is the control, and a bare date means 10:00 UTC.
"""

import math
import os
import re
import shutil
import subprocess
import sys
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.workspaces import Workspace

near = partial(pytest.approx, rel=2e-4, abs=1e-12)


def everyone(**sizes):
    return "; ".join(f"{arm}{number} {arm} 03-02" for arm, size in sizes.items() for number in range(size))


OPEN_WINDOWS = {
    "exposures": "v1 A 03-23; v2 A 03-25T00:00; v3 A 03-30; v4 B 03-23; v5 B 03-24; v6 B 03-31",
    "orders": "v1 03-28 10; v4 03-24 10; v6 03-31T11:00 10",
    "start": "2025-03-23",
    "end": "2025-04-06",
    "window_days": 7,
}
TREATED_MARGINS = "B0 03-03 -15; B1 03-03 -10; B2 03-03 -5"
# Exposures read "visitor variant time [device]"; orders read "visitor time amount [event id]".
CASES = {
    "orders_before_exposure": {
        "exposures": "v1 A 03-02; v2 A 03-02; v3 B 03-02; v4 B 03-02",
        "orders": "v1 03-02T09:59:59 50; v1 03-03 20; v2 03-01 30; v3 03-02 10; v4 03-04 40; v9 03-04 99",
    },
    "repeated_rows": {
        "exposures": "v1 A 03-02; v1 A 03-02; v1 A 03-03; v2 A 03-02; v3 B 03-02; v4 B 03-02",
        "orders": "v1 03-04 30 e1; v1 03-04 30 e1; v3 03-04 20 e2; v3 03-04 20 e3",
    },
    "both_variants": {
        "exposures": "v1 A 03-02; v2 A 03-02; v2 B 03-05; v3 B 03-02; v4 B 03-02; v4 A 03-20; v5 A 03-02",
        "orders": "v1 03-03 10; v2 03-06 100; v3 03-03 30",
    },
    "overlapping": {"exposures": "v1 B 03-02", "visitors_of": "both_variants"},
    "window_edges": {
        "exposures": "v1 A 03-02; v1 A 03-06; v2 A 03-02; v3 B 03-02; v4 B 03-14",
        "orders": "v1 03-07 40; v2 03-04T09:59:59 10; v3 03-04 20; v4 03-15 30",
        "window_days": 2,
    },
    "closed_windows": OPEN_WINDOWS | {"closed_windows_only": True},
    "open_windows": OPEN_WINDOWS,
    "null_amounts": {
        "exposures": everyone(A=3, B=3),
        "orders": "A0 03-03 10; A0 03-03 -; A1 03-03 -; B0 03-03 20; B1 03-03 10",
    },
    "negative_control": {
        "exposures": everyone(A=3, B=3),
        "orders": f"A0 03-03 -30; A1 03-03 -20; A2 03-03 -10; {TREATED_MARGINS}",
    },
    "zero_control": {
        "exposures": everyone(A=3, B=3),
        "orders": f"A0 03-03 -5; A2 03-03 5; {TREATED_MARGINS}",
    },
    "thin_segments": {
        "exposures": "d1 A 03-02 desktop; d2 A 03-02 desktop; d3 B 03-02 desktop; d4 B 03-02 desktop; "
        "t1 A 03-02 tablet; t2 B 03-02 tablet; t3 B 03-02 tablet; tv B 03-02 tv; "
        "k1 A 03-02 kiosk; k2 A 03-02 kiosk; k3 B 03-02 kiosk; k4 B 03-02 kiosk",
        "orders": "d1 03-03 10; d2 03-03 20; d3 03-03 20; d4 03-03 40; t1 03-03 5; t2 03-03 7; t3 03-03 9; tv 03-03 3",
        "segments": ["device"],
    },
    "mostly_zero": {
        "exposures": everyone(A=12, B=12),
        "orders": "A0 03-03 10; A1 03-03 20; A2 03-03 40; B0 03-03 30; B1 03-03 400",
    },
    "empty_arm": {"exposures": everyone(A=30, B=30), "variants": {"A": 1, "B": 1, "C": 1}},
    "unused_arm": {"exposures": everyone(A=30, B=30), "variants": {"A": 50, "B": 50, "C": 0}},
    "time_zones": {
        "exposures": "v1 A 02-28T20:00-05:00; v2 A 03-01T08:00+09:00; v3 B 03-08T17:00Z; v4 B 03-08T17:00Z",
        "orders": "v1 03-01T09:30+09:00 10; v3 03-09T12:30-04:00 20; v4 03-09T13:30-04:00 40",
        "window_days": 1,
    },
    "changing_segment": {
        "exposures": "v1 A 03-02 desktop; v1 A 03-04 mobile; v2 A 03-02; v3 B 03-02 desktop; v4 B 03-02; "
        "v4 B 03-03 mobile",
        "orders": "v1 03-05 10; v2 03-05 5; v3 03-05 30; v4 03-05 15",
        "segments": ["device"],
    },
    "devices_and_accounts": {
        "exposures": "d1 A 03-02; d2 A 03-03; d3 B 03-02; d4 B 03-02; d5 A 03-02; d6 B 03-03; d7 A 03-02",
        "orders": "u1 03-04 30; u2 03-04 20; d4 03-04 10; u3 03-04 100",
        "links": "d1 u1; d1 u1; d2 u1; d3 u2; d5 u3; d6 u3",
    },
    "huge_mean": {
        "exposures": everyone(A=3, B=3),
        "orders": "A0 03-03 1000000001; A1 03-04 5e8; A1 03-05 500000002; A2 03-03 1000000003; "
        "B0 03-03 0.1; B1 03-04 0.1; B2 03-05 0.1",
    },
}


def parse(rows, width):
    fields = [row.split() for row in rows.split(";") if row.strip()]
    return [
        [None if field == "-" else field for field in row] + [None] * (width - len(row)) for row in fields
    ]


def full_time(time):
    return re.sub(r"T(\d\d:\d\d)(?!:)", r"T\1:00", f"2025-{time}" if "T" in time else f"2025-{time}T10:00")


def write_cases(root):
    feeds = [{"type": kind, "path": f"data/{kind}.csv"} for kind in ("events", "exposures", "identities")]
    feeds.append({"type": "exposures", "path": "data/numbered.parquet"})
    workspace = Workspace(root, as_of="2025-04-01", feeds=feeds)
    events, exposures, links = [], [], []
    for name, case in CASES.items():
        case = dict(case)
        prefix = case.pop("visitors_of", name) + "/"
        for visitor, variant, time, device in parse(case.pop("exposures"), 4):
            exposures.append((name, variant, prefix + visitor, full_time(time), device))
        for visitor, time, amount, event_id in parse(case.pop("orders", ""), 4):
            events.append((prefix + visitor, full_time(time), "purchase", amount, event_id))
        links += [(prefix + device, prefix + person) for device, person in parse(case.pop("links", ""), 2)]
        workspace.experiment(name, metrics={"primary": ["revenue"]}, **case)
    for visitor, amount in (("v1", 10), ("007", 10), ("7", 20), ("v5", 500)):
        events.append((visitor, full_time("03-03"), "purchase", amount, None))
    workspace.write_rows("data/events.csv", "visitor_id event_at event_name value event_id", events)
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at device", exposures)
    workspace.write_rows("data/identities.csv", "anonymous_id user_id", links)
    numbered = {
        "experiment": ["numbered"] * 6,
        "variant": [0, 0, 1, 1, 9, None],
        "visitor_id": ["v1", "v2", "007", "7", "v5", "v6"],
        "exposed_at": pa.array(["2025-03-02T10:00:00Z"] * 6).cast(pa.timestamp("us", "UTC")),
    }
    pq.write_table(pa.table(numbered), workspace.root / "data" / "numbered.parquet")
    workspace.write(
        "experiments/numbered.yml",
        "start: 2025-03-01\nend: 2025-03-15\ncontrol: 0\nvariants: {0: 1, 1: 1}\nmetrics: {primary: revenue}",
    )
    workspace.metric("revenue", type="sum")
    workspace.metric("conversion", type="conversion")
    workspace.metric("orders", type="count")
    workspace.metric("capped", type="sum", cap=0.75)
    return workspace


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return write_cases(tmp_path_factory.mktemp("cases")).build()


def arms(built, experiment, metric="revenue", table="experiment_results", **where):
    return [built.row(table, experiment=experiment, metric=metric, variant=arm, **where) for arm in "AB"]


def means(*args, **where):
    return [arm["mean"] for arm in arms(*args, **where)]


def left_out(built, experiment):
    rows = built.query(
        "select * from exclusions where experiment = ? and source_type = 'experiment'", experiment
    )
    return {row["reason"]: row["visitors"] for row in rows if row["visitors"]}


def test_orders_count_from_the_first_exposure(built):
    assert means(built, "orders_before_exposure", "conversion") == [0.5, 1]
    assert means(built, "orders_before_exposure") == [10, 25]
    assert arms(built, "orders_before_exposure")[1]["lift"] == near(1.5)
    assert not built.warehouse("select * from visitor_conversions where visitor_id like '%/v9'")


def test_repeated_rows_count_once_and_lookalikes_twice(built):
    assert [arm["visitors"] for arm in arms(built, "repeated_rows")] == [2, 2]
    assert means(built, "repeated_rows", "conversion") == [0.5, 0.5]
    assert means(built, "repeated_rows", "orders") == [0.5, 1]
    assert means(built, "repeated_rows") == [15, 20]
    assert built.row("exclusions", reason="repeated_event")["rows"] == 1


def test_only_a_visitor_who_saw_both_variants_in_this_experiment_is_left_out(built):
    assert means(built, "both_variants") == [5, 15]
    assert left_out(built, "both_variants") == {"multiple_variants": 1}
    assert (
        built.row("exclusions", experiment="both_variants", reason="multiple_variants")["visitors_read"] == 5
    )


def test_a_window_excludes_its_end_and_outlasts_the_experiment(built):
    assert means(built, "window_edges") == [5, 15]
    assert means(built, "window_edges", "conversion") == [0.5, 0.5]


def test_open_windows_wait_or_are_marked_partial(built):
    assert means(built, "closed_windows", "conversion") == [0.5, 0.5]
    waiting = built.query("select * from exclusions where reason = 'window_open' and metric = 'conversion'")
    assert sorted((row["variant"], row["visitors"]) for row in waiting) == [("A", 1), ("B", 1)]
    assert means(built, "open_windows", "conversion") == near([1 / 3, 2 / 3])
    assert [arms(built, case)[1]["is_partial"] for case in ("closed_windows", "open_windows")] == [
        False,
        True,
    ]


def test_an_order_with_no_amount_converts_and_adds_nothing(built):
    assert means(built, "null_amounts", "conversion") == near([2 / 3, 2 / 3])
    _, treatment = arms(built, "null_amounts")
    assert (treatment["difference"], treatment["classic_p_value"]) == near((6.6667, 0.3868))


def test_lift_keeps_the_sign_of_the_difference(built):
    _, treatment = arms(built, "negative_control")
    assert (treatment["difference"], treatment["lift"]) == near((10, 0.5))
    assert (
        built.row("posteriors", experiment="negative_control", metric="revenue", variant="B")["prob_best"]
        > 0.5
    )
    _, treatment = arms(built, "zero_control")
    assert (treatment["difference"], treatment["lift"]) == (near(-10), None)
    assert treatment["reason"]


def test_thin_segments_are_null_with_a_reason(built):
    segment = partial(arms, built, "thin_segments", table="segment_results")
    desktop, tablet, kiosk = (segment(segment=name)[1] for name in ("desktop", "tablet", "kiosk"))
    assert (desktop["difference"], desktop["classic_p_value"]) == near((15, 0.3499))
    assert (tablet["difference"], tablet["classic_p_value"]) == (near(3), None)
    assert (kiosk["difference"], kiosk["lift"], kiosk["p_value"]) == (0, None, None)
    nobody, tv = segment(segment="tv")
    assert (nobody["mean"], tv["mean"], tv["difference"]) == (None, 3, None)
    assert all(row["reason"] for row in (tablet, kiosk, tv))


def test_no_table_holds_nan_or_infinity(built):
    tables = [row["name"] for row in built.query("show tables")]
    values = [value for table in tables for row in built.query(f"from {table}") for value in row.values()]
    numbers = [value for value in values if isinstance(value, float)]
    assert len(numbers) > 1000
    assert all(map(math.isfinite, numbers))


def test_the_cap_comes_from_the_non_zero_totals_of_both_arms(built):
    assert means(built, "mostly_zero", "capped") == near([70 / 12, 70 / 12])
    assert arms(built, "mostly_zero", "capped")[1]["cap_high"] == 40
    assert arms(built, "mostly_zero")[1]["lift"] == near(5.1429)


def test_an_empty_arm_is_listed_and_fails_the_sample_ratio(built):
    assert (
        built.row("experiment_results", experiment="empty_arm", metric="revenue", variant="C")["visitors"]
        == 0
    )
    check = built.row("experiment_health", experiment="empty_arm", check_name="sample_ratio")
    assert (check["passed"], check["classic_p_value"]) == (False, pytest.approx(3.06e-7, rel=2e-3))
    check = built.row("experiment_health", experiment="unused_arm", check_name="sample_ratio")
    assert (check["passed"], check["classic_p_value"]) == (True, 1)


def test_ids_that_look_like_numbers_stay_text(built):
    rows = built.query(
        "from experiment_results where experiment = 'numbered' and metric = 'revenue' order by variant"
    )
    assert [(row["variant"], row["visitors"], row["mean"]) for row in rows] == [("0", 2, 5), ("1", 2, 15)]
    assert left_out(built, "numbered") == {"undeclared_variant": 1, "missing_variant": 1}


def test_the_segment_is_the_value_at_first_exposure(built):
    rows = built.query("from segment_results where experiment = 'changing_segment' and metric = 'revenue'")
    assert {(row["segment"], row["variant"]): row["mean"] for row in rows} == {
        ("desktop", "A"): 10,
        ("desktop", "B"): 30,
        ("unknown", "A"): 5,
        ("unknown", "B"): 15,
    }


def test_the_unit_is_the_person(built):
    assert [(arm["visitors"], arm["mean"]) for arm in arms(built, "devices_and_accounts")] == [
        (2, 15),
        (2, 15),
    ]
    assert left_out(built, "devices_and_accounts") == {"multiple_variants": 1}


def test_variance_survives_a_huge_mean_and_a_constant_has_none(built):
    rows = built.warehouse(
        "from variant_moments where experiment = 'huge_mean' and metric = 'revenue' order by variant"
    )
    assert [row["cov_yy"] for row in rows] == [pytest.approx(1, abs=1e-6), 0]


def test_the_hosts_time_zone_changes_nothing(built):
    assert [(arm["visitors"], arm["mean"]) for arm in arms(built, "time_zones")] == [(1, 0), (2, 10)]
    daily = (
        "select experiment, metric, variant, date, visitors, round(mean, 6) from daily_results order by all"
    )
    before, first_build = built.query(daily), built.query("from exclusions")[0]["build_id"]
    shutil.rmtree(built.root / ".liftwell")
    command = [sys.executable, "-m", "dbt.cli.main", "build", "--full-refresh", "--quiet"]
    subprocess.run(command, cwd=built.root, env=os.environ | {"TZ": "America/New_York"}, check=True)
    assert built.query("from exclusions")[0]["build_id"] != first_build
    assert built.query(daily) == before
