"""Robust estimators, categories, novelty, interaction and the printed verdicts, from one real build."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rich.console import Console
from scipy import stats

from liftwell.verdicts import print_verdicts
from stats_py import compare_robustly
from stats_py.tables.samples import broadcast_table
from tests.workspaces import Workspace

START = np.datetime64("2025-03-01T10:00", "us")
DAY = np.timedelta64(1, "D")
SERIES = {
    "A": [250, 272, 240, 230, 255, 271, 275, 245, 260, 240],
    "B": [262, 281, 249, 244, 266, 279, 420, 251, 270, 255],
}
SPEND = dict(zip("AB", np.random.default_rng(0).lognormal([[0], [0.3]], 1, (2, 1001)), strict=True))
GENRES = {"A": [45, 15, 40], "B": [30, 20, 50]}
LOUD = "[red]B\x1b[2J"


class Feeds:
    def __init__(self):
        self.exposures, self.events = [], []

    def expose(self, experiment, visitors, variants, at=START):
        columns = {"experiment": experiment, "variant": variants, "visitor_id": visitors}
        self.exposures.append(broadcast_table(columns).append_column("exposed_at", self._times(at, visitors)))

    def act(self, name, visitors, value=1.0, at=START, genre=""):
        columns = {
            "visitor_id": visitors,
            "event_name": name,
            "value": np.asarray(value, float),
            "genre": genre,
        }
        self.events.append(broadcast_table(columns).append_column("event_at", self._times(at, visitors)))

    def spend(self, experiment, arms):
        for variant, values in arms.items():
            visitors = ids(experiment + variant, len(values))
            self.expose(experiment, visitors, variant)
            self.act("purchase", visitors[np.flatnonzero(values)], [value for value in values if value])

    def write(self, root):
        for kind in ("exposures", "events"):
            pq.write_table(pa.concat_tables(getattr(self, kind)), root / f"{kind}.parquet")

    @staticmethod
    def _times(at, visitors):
        return pa.array(np.broadcast_to(at, len(visitors)))


def ids(prefix, count):
    return np.array([f"{prefix}{i}" for i in range(count)])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root, feeds, rng = tmp_path_factory.mktemp("stats") / "workspace", Feeds(), np.random.default_rng(1)
    paths = [{"type": kind, "path": f"{kind}.parquet"} for kind in ("events", "exposures")]
    workspace = Workspace(root, as_of="2025-04-01", feeds=paths)
    workspace.metric("revenue", type="sum", robust=True)
    workspace.metric("capped", type="sum", cap=0.75)
    workspace.metric("order_size", columns="value, 1 as denominator", type="ratio", robust=True)
    workspace.metric("clicks", "event_name = 'click'", type="count")
    workspace.metric("genre", "event_name = 'rent'", "genre as value", type="category")

    def declare(name, primary, *secondary, **definition):
        metrics = {"primary": [primary], "secondary": list(secondary), "other": []}
        workspace.experiment(name, metrics=metrics, sequential=False, **definition)

    declare("series", "revenue", "order_size")
    feeds.spend("series", SERIES)
    declare("skewed", "revenue", variants={"A": 1, LOUD: 1})
    feeds.spend("skewed", {"A": SPEND["A"], LOUD: SPEND["B"]})
    declare("sparse", "capped", "revenue")
    feeds.spend("sparse", {"A": [10, 20, 40] + [0] * 9, "B": [30, 400] + [0] * 10})
    declare("lopsided", "revenue")
    feeds.spend("lopsided", {"A": SPEND["A"], "B": SPEND["B"][:400]})

    declare("rentals", "revenue", "genre")
    for variant, (drama, horror, _) in GENRES.items():
        visitors = ids(f"rentals{variant}", 100)
        feeds.expose("rentals", visitors, variant)
        feeds.act("rent", visitors, at=START - DAY, genre="too soon")
        feeds.act("rent", visitors[: drama + horror], genre=np.repeat(["drama", "none"], [drama, horror]))
        feeds.act("rent", visitors[:drama], at=START + DAY, genre="a second one")

    # Three experiments share their visitors. One lifts only the first day, and only under another's treatment.
    visitors, treated = ids("shared", 12_000), rng.integers(0, 2, (3, 12_000))
    for name, arm in zip(("fading", "partner", "steady"), treated, strict=True):
        declare(name, "clicks")
        feeds.expose(name, visitors, np.array(["A", "B"])[arm])
    for day in (0, 2, 8):
        rate = 0.2 * (1 + 0.2 * treated[2]) * (1 + 2 * treated[0] * treated[1] * (day == 0))
        feeds.act("click", visitors[rng.random(12_000) < rate], at=START + day * DAY)
    feeds.write(root)
    return workspace.build()


def robust(built, experiment, variant, metric="revenue"):
    sql = "select * from robust_results where experiment = ? and variant = ? and metric = ?"
    return {row["estimator"]: row for row in built.query(sql, experiment, variant, metric)}


def test_the_estimators_of_a_short_series(built):
    control, treatment = robust(built, "series", "A"), robust(built, "series", "B")
    assert [control[name]["estimate"] for name in ("median", "trimmed", "trimean")] == [252.5, 254.125, 254.0]
    assert treatment["trimmed"]["difference"] == 10
    assert treatment["trimmed"]["classic_p_value"] == pytest.approx(0.207277, abs=5e-7)
    assert (treatment["p99"]["classic_p_value"], treatment["p99"]["reason"]) == (None, "too_few_units")


def test_the_estimators_agree_with_scipy(built):
    rows, (control, treatment) = robust(built, "skewed", LOUD), SPEND.values()
    for name, share in {"p10": 0.1, "p25": 0.25, "median": 0.5, "p90": 0.9, "p99": 0.99}.items():
        assert rows[name]["estimate"] == pytest.approx(np.quantile(treatment, share))
    cap = np.quantile([control, treatment], 0.99)
    for name, test in {
        "trimmed": stats.ttest_ind(treatment, control, trim=0.1, equal_var=False),
        "winsorized": stats.ttest_ind(treatment.clip(max=cap), control.clip(max=cap), equal_var=False),
    }.items():
        assert rows[name]["p_value"] == pytest.approx(test.pvalue, rel=1e-6, abs=0)
        assert rows[name]["difference_low"] == pytest.approx(test.confidence_interval().low)
    assert rows["winsorized"]["cap_high"] == pytest.approx(cap)

    # Of 1,001 values, ranks 469 and 533 lie around the median.
    (_, middle_c, high_c), (low_t, middle_t, _) = np.sort([control, treatment])[:, [468, 500, 532]]
    expected = middle_t - middle_c - np.hypot(middle_t - low_t, high_c - middle_c)
    assert rows["median"]["difference_low"] == pytest.approx(expected)
    for row in rows.values():
        assert (row["p_value"] < 0.05) == (row["lift_low"] > 0) == (row["verdict"] == "better")


@pytest.mark.parametrize(
    ("experiment", "variant", "samples"), [("series", "B", SERIES), ("skewed", LOUD, SPEND)]
)
def test_the_notebook_gives_what_the_sql_gives(built, experiment, variant, samples):
    rows = robust(built, experiment, variant)
    results = compare_robustly(*samples.values())
    assert results.keys() == rows.keys()
    for name, result in results.items():
        assert list(result[2:]) == pytest.approx([rows[name][field] for field in result._fields[2:]])


def test_what_ranks_cannot_test_has_a_reason(built):
    assert {row["reason"] for row in robust(built, "series", "B", "order_size").values()} == {
        "not_for_ratios"
    }
    median = robust(built, "sparse", "B")["median"]
    assert (median["estimate"], median["classic_p_value"], median["reason"]) == (0, None, "tied_quantile")


def test_a_cap_comes_from_the_non_zero_totals_of_both_arms(built):
    row = built.row("experiment_results", experiment="sparse", metric="capped", variant="B")
    figures = [row[name] for name in ("cap_high", "capped_units", "mean", "lift", "uncapped_mean")]
    assert figures == pytest.approx([40, 1, 70 / 12, 0, 430 / 12])


def test_a_failed_check_withholds_its_own_verdicts_in_every_table(built):
    for table in ("experiment_results", "daily_results", "robust_results"):
        rows = built.query(f"select distinct experiment, reason from {table} where verdict = 'withheld'")
        assert rows == [{"experiment": "lopsided", "reason": "sample_ratio"}]
        assert not built.query(f"from {table} where experiment = 'lopsided' and p_value is not null")


def test_a_visitor_counts_in_their_first_category(built):
    rows = built.query("from category_results where variant = 'B' order by category")
    assert {row["category"]: row["category_visitors"] for row in rows} == {
        "drama": 30,
        "none (a value)": 20,
        "none": 50,
    }
    assert [rows[0]["share_difference"], rows[0]["chi_squared"]] == pytest.approx([-0.15, 4.825397])
    assert [rows[0]["classic_p_value"], rows[0]["p_value"]] == pytest.approx([0.089573] * 2, abs=5e-7)


def test_novelty_and_interaction_are_found_only_where_they_are(built):
    rows = built.query(
        "from experiment_health where check_name in ('novelty', 'interaction') and passed is not null"
    )
    expected = {"fading": False, "partner": False, "steady": True}
    for name in ("novelty", "interaction"):
        assert {row["experiment"]: row["passed"] for row in rows if row["check_name"] == name} == expected
    spans = built.query(
        "from novelty_results where experiment = 'fading' and variant = 'B' order by first_day"
    )
    assert {row["first_day"]: row["lift"] for row in spans} == pytest.approx({0: 1, 1: 0, 7: 0}, abs=0.15)
    whole = built.row("experiment_results", experiment="fading", variant="B")
    assert sum(row["mean"] for row in spans) == pytest.approx(whole["mean"])


def test_the_printed_verdicts_keep_names_as_text(built, monkeypatch):
    monkeypatch.setattr("liftwell.verdicts.MAX_LISTED", 7)
    screen = io.StringIO()
    print_verdicts(built.root, Console(file=screen, width=80))
    printed = screen.getvalue()
    assert "Ship [red]B [2J: revenue changes by" in printed
    assert "Broken (sample ratio)" in printed
    assert "And 1 more" in printed
    assert "\x1b" not in printed


def test_a_test_that_ended_small_prints_its_textbook_figure(built, monkeypatch):
    monkeypatch.setattr("liftwell.verdicts.MAX_IN_FULL", 20)
    screen = io.StringIO()
    print_verdicts(built.root, Console(file=screen, width=200))
    p_value = stats.ttest_ind(*SERIES.values(), equal_var=False).pvalue
    assert f"For revenue in B the textbook test gives p = {p_value:.2g}," in screen.getvalue()
    assert "too early" not in screen.getvalue()


def test_an_interaction_follows_a_change_in_only_one_of_the_pair(built):
    built.experiment("partner", start="2025-03-02", metrics={"primary": ["clicks"], "other": []})
    assert built.build().row("experiment_health", experiment="fading", check_name="interaction")["passed"]
