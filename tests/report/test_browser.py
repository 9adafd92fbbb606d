"""The report of the demo, and of a workspace full of awkward cases, as Chromium shows it."""

import re
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
import pytest

from liftwell.report.pages.common import page_path
from liftwell.report.site import write_report
from tests.workspaces import Workspace

NAMES = ["<script>alert(1)</script>", "O'Brien", "=1+1", "{{ 1 }}", '"><img src=x>', "W" * 90]
ODD = "Café #1 <b>?"


@pytest.fixture(scope="module")
def demo_report(demo):
    return write_report(demo.root).parent


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("awkward"), as_of="2025-03-20")
    rng, exposures, events = np.random.default_rng(0), [], []

    def run(name, sizes, rate=0.3, days=10, **definition):
        defaults = {"control": next(iter(sizes)), "variants": dict.fromkeys(sizes, 1)}
        workspace.experiment(name, **defaults | {"metrics": {"primary": ["conversion"]}} | definition)
        for position, (variant, size) in enumerate(sizes.items()):
            for i in range(size):
                visitor, day = f"visitor-{len(exposures)}", f"2025-03-{1 + i % days:02}"
                exposures.append((name, variant, visitor, f"{day} 10:00:00", NAMES[i // days % 2]))
                if rng.random() < (rate if position or rate == 0.3 else 0):
                    events.append((visitor, f"{day} 11:00:00", "purchase", rng.integers(1, 9) * 1e7))

    listed = {"primary": ["conversion"], "secondary": ["revenue", "size"], "guardrail": ["score"]}
    run(ODD, dict.fromkeys(NAMES, 300), segments=["device"], description=NAMES[0], metrics=listed)
    run("lopsided", {"A": 1500, "B": 500})
    run("nobody", {"A": 0, "B": 0}, start="2025-04-01", end="2025-04-15")
    run("one_visitor_each", {"A": 1, "B": 1}, days=1, end=None, metrics=listed)
    run("zero_control", {"A": 200, "B": 200}, rate=0.4, metrics=listed)
    run("crowd", {f"v{i}": 40 for i in range(40)}, segments=["device"])
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at device", exposures)
    workspace.write_rows("data/events.csv", "visitor_id event_at event_name value", events)
    workspace.metric("conversion", type="conversion", description=NAMES[4])
    workspace.metric("revenue", type="sum", robust=True)
    workspace.metric("score", type="first", in_points=True, lower_is_better=True)
    workspace.metric(
        "size", type="category", columns="case when value > 4e7 then '<i>large' else 'small' end as value"
    )
    workspace.build()
    workspace.report = write_report(workspace.root).parent
    return workspace


def headings(page):
    return " | ".join(page.locator("h2, h3").all_inner_texts())


def test_every_page_is_quiet_fits_a_phone_and_links_to_pages_that_exist(visit, demo_report, awkward):
    for report in (demo_report, awkward.report):
        pages, linked = set(report.rglob("*.html")), set()
        for path in pages:
            with visit(path, width=360) as page:
                assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
                assert not re.search(r"\b(None|nan|inf|null)\b|visitor-\d", page.inner_text("body")), path
                linked |= {*page.evaluate("[...document.links].map(link => link.href)")}
        assert {url2pathname(urlparse(link).path) for link in linked} == set(map(str, pages))


def test_a_page_opens_with_the_decision(visit, demo, demo_report):
    with visit(demo_report / "experiments" / "checkout.html", width=360) as page:
        assert page.inner_text(".decision p") == demo.row("experiments", experiment="checkout")["summary"]
        box = page.locator(".decision").bounding_box()
        assert box["y"] + box["height"] < 500


def test_a_failed_check_is_a_warning_at_the_top(visit, demo, demo_report):
    failed = demo.query("select detail from pilot_health where pilot = 'shelf_move' and not passed")
    with visit(demo_report / "pilots" / "shelf_move.html") as page:
        shown = page.locator("header .warning").all_inner_texts()
    assert len(shown) == len(failed) > 0
    assert all(check["detail"] in " ".join(shown) for check in failed)


def test_boxes_are_drawn_where_the_table_puts_them(visit, demo, demo_report):
    result = demo.row(
        "experiment_results", experiment="checkout", metric="conversion", variant="no_coupon_field"
    )
    with visit(demo_report / "experiments" / "checkout.html") as page:
        chart = page.locator(".intervals").first
        labels = chart.locator(".x span").all()
        centres = [box["x"] + box["width"] / 2 for box in (label.bounding_box() for label in labels)]
        read_off = np.polynomial.Polynomial.fit(
            centres, [float(each.inner_text()[:-1]) / 100 for each in labels], 1
        )
        box = chart.locator(".row", has_text="no_coupon_field").locator(".box").bounding_box()
    ends = [read_off(box["x"]), read_off(box["x"] + box["width"])]
    assert ends == pytest.approx([result["lift_low"], result["lift_high"]], abs=0.005)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("index", ["Running", "Decided", "Store pilots", "What the winners add up to"]),
        (
            "experiments/checkout",
            ["Chance of being the best", "true rate", "change over time", "rate over time"],
        ),
        ("experiments/checkout", ["past tests", "by device", "without the outliers", "Health checks"]),
        ("experiments/button", ["Every combination", "What each choice adds"]),
        ("experiments/banner", ["Share of visitors so far", "Share of visitors from now on"]),
        ("pilots/shelf_move", ["With and without", "smallest effect", "Validation", "Overlap"]),
        ("expected_revenue", ["share of the forecast", "Forecast against outcome", "Drift"]),
    ],
)
def test_the_demo_fills_every_kind_of_figure(visit, demo_report, name, expected):
    with visit(demo_report / f"{name}.html") as page:
        shown = headings(page)
    assert [heading for heading in expected if heading not in shown] == []


def test_names_stay_text(visit, awkward):
    with visit(awkward.report / page_path("experiments", ODD)) as page:
        assert page.inner_text("h1") == ODD
        assert page.locator(".intervals").first.locator(".label b").all_inner_texts() == NAMES[1:]
        assert f"{NAMES[0]} (control)" in page.locator(".legend span").all_inner_texts()
        assert "<i>large" in page.inner_text("body")
        assert page.locator("script, img").count() == 0


def test_a_broken_test_shows_no_result(visit, awkward):
    with visit(awkward.report / "experiments" / "lopsided.html") as page:
        assert "Broken" in page.inner_text(".decision")
        assert page.locator(".intervals, .plot, .bars").count() == 0
        assert "75.0%" in page.locator("table").first.inner_text()


def test_a_change_from_zero_is_told_in_points(visit, awkward):
    row = awkward.row("experiment_results", experiment="zero_control", metric="conversion", variant="B")
    with visit(awkward.report / "experiments" / "zero_control.html") as page:
        assert page.locator(".value b").first.inner_text() == f"{row['difference'] * 100:+.1f} pts"


def test_rows_that_are_left_off_are_counted(visit, awkward):
    with visit(awkward.report / "experiments" / "crowd.html") as page:
        assert page.locator(".intervals").first.locator(".label").count() == 30
        assert "9 more are in the table experiment_results" in page.inner_text("body")
