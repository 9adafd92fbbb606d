"""What a prior may learn from, through a real build."""

import numpy as np
import pytest
from scipy import stats

from tests.workspaces import Workspace

PAST_SUCCESSES = [10, 25, 31, 18, 52, 40, 12, 29, 61, 22]


def history_rows():
    def past(name, ended_at, *arms):
        return [(name, "AB"[arm], arm == 0, ended_at, "bought", *counts) for arm, counts in enumerate(arms)]

    rows = []
    for test in range(3):
        rows += past(
            f"old_{test}", "2024-12-01", *((1000, x) for x in PAST_SUCCESSES[2 * test : 2 * test + 2])
        )
    rows += past("lopsided", "2024-12-01", (52_000, 30_000), (48_000, 30_000))
    rows += past("impossible", "2024-12-01", (100, 500), (100, 700))
    rows += past(
        "declared_past", "2025-01-15", (1000, 900), (1000, 900)
    )  # The workspace has this one itself.
    rows += past("same_morning", "2025-03-01 08:00", (1000, 900), (1000, 900))  # 28 February in UTC.
    return rows


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    feeds = [{"type": kind, "path": f"data/{kind}.csv"} for kind in ("events", "exposures", "history")]
    workspace = Workspace(
        tmp_path_factory.mktemp("priors"), feeds=feeds, as_of="2025-04-01", timezone="Asia/Tokyo"
    )
    workspace.metric("bought", type="conversion")
    workspace.write_rows(
        "data/history.csv",
        "experiment variant is_control ended_at metric visitors conversions",
        history_rows(),
    )
    exposures, events = [], []

    def run(name, day, *arms, **definition):
        for variant, (visitors, buyers) in zip("AB", arms, strict=True):
            ids = [f"{name}-{variant}-{number}" for number in range(visitors)]
            exposures.extend((name, variant, visitor, f"{day} 10:00") for visitor in ids)
            events.extend((visitor, f"{day} 11:00", "purchase") for visitor in ids[:buyers])
        if definition:
            workspace.experiment(name, metrics={"primary": "bought"}, **definition)

    run("declared_past", "2025-01-05", (1000, 12), (1000, 29), start="2025-01-01", end="2025-01-15")
    run("found_in_feed", "2025-01-20", (1000, 61), (1000, 22))
    run("broken", "2025-01-05", (1000, 900), (300, 200), start="2025-01-01", end="2025-01-15")
    run(
        "still_open",
        "2025-02-27",
        (200, 150),
        (200, 150),
        start="2025-02-20",
        end="2025-02-28",
        window_days=7,
    )
    run("current", "2025-03-02", (1000, 30), (1000, 40), start="2025-03-01")
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", exposures)
    workspace.write_rows("data/events.csv", "visitor_id event_at event_name", events)
    return workspace.build()


def test_the_prior_is_fitted_to_the_healthy_tests_that_had_finished(built):
    prior = built.row("priors", experiment="current")
    assert (round(prior["rate_alpha"], 3), round(prior["rate_beta"], 2)) == (3.936, 127.27)
    counts = [prior[name] for name in ("past_experiments", "past_arms", "past_comparisons")]
    assert counts == [5, 10, 5]
    assert (prior["unhealthy_arms"], prior["unusable_arms"], prior["lift_reason"]) == (4, 2, "no_history")


def test_an_earlier_experiment_has_a_shorter_past_and_a_uniform_prior(built):
    prior = built.row("priors", experiment="declared_past")
    assert (prior["past_arms"], prior["rate_alpha"], prior["rate_reason"]) == (6, None, "no_history")
    posterior = built.row("posteriors", experiment="declared_past", variant="B")
    assert (posterior["prior"], posterior["posterior_mean"]) == ("uniform", pytest.approx(30 / 1002))


def test_the_posterior_adds_the_data_to_the_prior_and_ends_the_daily_series(built):
    posterior = built.row("posteriors", experiment="current", variant="B")
    limits = stats.beta.ppf([0.025, 0.975], 43.936, 1087.27)
    assert [posterior["posterior_low"], posterior["posterior_high"]] == pytest.approx(limits, rel=1e-3)
    days = built.query(
        "select * from daily_posteriors where experiment = 'current' and variant = 'B' order by date"
    )
    assert days[-1]["prob_best"] == pytest.approx(posterior["prob_best"])
    pair = built.row("pairwise_probabilities", experiment="current", variant="B")
    assert pair["prob_better"] == pytest.approx(posterior["prob_beats_control"])


def test_the_histogram_holds_every_past_rate(built):
    bins = built.query("select * from prior_histograms where experiment = 'current' order by rate_low")
    edges = [bins[0]["rate_low"], *(row["rate_high"] for row in bins)]
    assert [row["past_arms"] for row in bins] == list(np.histogram(np.divide(PAST_SUCCESSES, 1000), edges)[0])
    assert sum(row["fitted_arms"] for row in bins) == pytest.approx(9.9, abs=0.05)


def test_a_broken_experiment_is_marked_and_an_undeclared_one_is_not_published(built):
    assert {row["reason"] for row in built.query("select * from posteriors where experiment = 'broken'")} == {
        "sample_ratio"
    }
    assert not built.query("select * from posteriors where experiment = 'found_in_feed'")
