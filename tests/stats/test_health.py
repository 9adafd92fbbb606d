from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from stats_py.tables.columns import with_values
from stats_py.tables.experiments import experiments
from stats_py.tables.health import experiment_health
from stats_py.tables.results import daily_results, experiment_results
from stats_py.tables.samples import broadcast_table, moments_of, moments_of_summary

START = np.datetime64("2025-03-01")
NO_TEXT = np.array(None)
FACTS = {
    "experiment": "e",
    "description": "",
    "is_declared": True,
    "start_date": START,
    "first_exposure_date": START,
    "end_date": START + 14,
    "last_date": START + 9,
    "visitors": 20_000,
    "multi_variant_visitors": 0,
    "keeps_multi_variant": False,
    "undeclared_variant_visitors": 0,
    "missing_variant_visitors": 0,
    "feed_gap_days": 0,
    "feed_lag_days": 0,
}


def normal(mean):
    return moments_of_summary(10_000, np.asarray(mean, dtype=float), 100.0, 10_000)


def enrolment(by_day, by_segment=None, period=0):
    keys = {"experiment": "e", "period": period, "variant": list("ABC")[: len(by_day[0])]}
    days = {"date": START + np.arange(len(by_day))[:, None], "dimension": NO_TEXT, "segment": NO_TEXT}
    parts = [broadcast_table(keys | days | {"units": by_day})]
    for name, units in (by_segment or {}).items():
        segment = {"date": np.datetime64("NaT", "D"), "dimension": "device", "segment": name}
        parts.append(broadcast_table(keys | segment | {"units": units}))
    return pa.concat_tables(parts)


@pytest.fixture
def check(tables):
    def run(enrolled=None, cells=None, facts=None, **design):
        table = experiment_health(
            broadcast_table(FACTS | (facts or {})),
            enrolment([[1000, 1000]] * 10) if enrolled is None else enrolled,
            tables.moments(cells or {"A": normal(10), "B": normal(10)}),
            tables.design(**{"weight": 0.5, **design}),
        )
        return {row["check_name"]: row for row in table.to_pylist()}

    return run


def failed(rows):
    return {name: row["withholds"] for name, row in rows.items() if row["passed"] is False}


def test_a_sound_experiment_fails_nothing(check):
    assert failed(check()) == {}


def test_an_empty_variant_fails_the_sample_ratio(check):
    rows = check(enrolment([[30, 30]]), variants="ABC", weight=1 / 3)
    assert failed(rows) == {"sample_ratio": "all", "empty_variant": "all"}
    assert rows["sample_ratio"]["classic_p_value"] == pytest.approx(3.06e-7, rel=1e-3)


def test_a_variant_planned_at_zero_alarms_only_when_it_has_units(check):
    plan = {"variants": "ABC", "weight": [0.5, 0.5, 0]}
    row = check(enrolment([[30, 30]]), **plan)["sample_ratio"]
    assert (row["passed"], row["classic_p_value"]) == (True, 1)
    assert check(enrolment([[30, 30, 1]]), **plan)["sample_ratio"]["reason"] == "unexpected_arm"


def test_the_sample_ratio_names_the_day_and_the_segment(check):
    by_day = [[1000, 1000]] * 3 + [[1000, 200], [1000, 1000]]
    rows = check(enrolment(by_day, {"desktop": [2500, 2500], "mobile": [2500, 1700]}))
    assert "worst day is 2025-03-04; the worst segment is device = mobile" in rows["sample_ratio"]["detail"]


def test_a_skewed_segment_withholds_only_segments(check):
    rows = check(enrolment([[5000, 5000]], {"desktop": [2000, 3000], "mobile": [3000, 2000]}))
    assert failed(rows) == {"segment_sample_ratio": "segments"}


def test_a_ramp_fails_unless_it_is_declared(check):
    by_day = [[900, 100]] * 3 + [[500, 500]] * 7
    undeclared = check(enrolment(by_day), weight=np.nan)
    assert failed(undeclared) == {"split_change": "all"}
    assert "2025-03-04" in undeclared["split_change"]["detail"]
    assert undeclared["sample_ratio"]["reason"] == "no_planned_split"
    declared = enrolment(by_day, period=np.repeat([0, 1], [3, 7])[:, None])
    assert failed(check(declared, period=[[0], [1]], weight=[[0.9, 0.1], [0.5, 0.5]])) == {}


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"multi_variant_visitors": 100}, {}),
        ({"multi_variant_visitors": 300}, {"contamination": "all"}),
        ({"multi_variant_visitors": 300, "keeps_multi_variant": True}, {"contamination": None}),
        ({"missing_variant_visitors": 1}, {"undeclared_variant": None}),
        ({"feed_lag_days": 3, "feed_gap_days": 2}, {"stale_feed": None, "feed_gap": None}),
    ],
)
def test_faults_of_the_feed(check, facts, expected):
    assert failed(check(facts=facts)) == expected


@pytest.mark.parametrize(
    ("daily", "is_stale"),
    [([500] * 3, True), ([500] * 7, False), ([500], False), ([500, 100, 30, 20], False), ([5] * 3, False)],
)
def test_exposures_that_stop_while_events_go_on(check, daily, is_stale):
    assert ("stale_feed" in failed(check(enrolment([[units, units] for units in daily])))) == is_stale


def test_faults_of_the_outcomes(check):
    y = np.random.default_rng(0).lognormal(size=(2, 5000))
    whale = {"A": y[0], "B": np.append(y[1], 5000)}
    assert failed(check(cells=whale)) == {"dominant_visitor": None}
    nothing = dict.fromkeys("AB", np.zeros(100))
    assert failed(check(cells=nothing)) == {"empty_metric": None}
    assert failed(check(cells=nothing, role="guardrail")) == {"empty_metric": None}
    assert failed(check(cells=nothing, role="other")) == {}
    assert failed(check(cells=nothing, delay_days=7.0)) == {}
    unlike = {"A": moments_of(y[0], x=y[1]), "B": moments_of(y[1], x=y[0] + 0.5)}
    assert failed(check(cells=unlike, cuped=True)) == {"pre_period_imbalance": None}
    answers = {name: moments_of(w, w=w) for name, w in {"A": y[0] > 1, "B": y[1] > 2}.items()}
    assert failed(check(cells=answers, type="first")) == {"response_bias": None}


@pytest.fixture
def advise(tables):
    def run(means, facts=None, **settings):
        facts, design = broadcast_table(FACTS | (facts or {})), tables.design(weight=0.5, **settings)
        moments = tables.moments(
            {"A": normal(10), "B": normal(means)}, metric=settings.get("metric", "m"), date=START
        )
        design = replace(
            design, health=experiment_health(facts, enrolment([[10_000, 10_000]]), moments, design)
        )
        results = experiment_results(moments, design, daily_results(moments, design))
        return experiments(facts, results, design.health, design.metrics).to_pylist()[0], results.to_pylist()

    return run


RUNNING = {"sequential": True, "is_final": False}
GUARDED = {"metric": ["a", "b"], "role": ["primary", "guardrail"]}


@pytest.mark.parametrize(
    ("means", "settings", "summary"),
    [
        (11, {}, "Ship B: m changes by +10.0% (+7.1% to +13.0%)."),
        (11, {"lower_is_better": True}, "Stop and keep the control: with B, m changes by +10.0%"),
        (10.1, {}, "Stop: the test ended with no variant to ship"),
        (
            10.1,
            RUNNING | {"final_date": START + 13},
            "Keep running for about 4 more days, until the data for 2025-03-14",
        ),
        (
            10.1,
            RUNNING | {"has_end": False, "planned_visitors": 30_000},
            "Keep running for about 5 more days, to reach",
        ),
        (
            10.3,
            RUNNING | {"has_end": False},
            "Keep running for about 11 more days, if the lift seen so far holds",
        ),
        (
            10.1,
            RUNNING | {"has_end": False, "planned_visitors": 1_000_000},
            "Keep running and set an end date, as it takes over a year",
        ),
        (10, RUNNING | {"has_end": False}, "Keep running and set an end date"),
        (10, RUNNING | {"final_date": START + 16, "window_days": 7.0}, "Keep running for about 11 more days"),
        ([11, 9], GUARDED, "Stop and keep the control: with B, b changes by -10.0%"),
        ([11, 10], GUARDED | {"harm_margin": 0.01}, "Stop without shipping"),
        ([11, 10], GUARDED | {"harm_margin": 0.05}, "Ship B"),
        ([11, 10], {"metric": ["a", "b"], "harm_margin": 0.01}, "Ship B"),
        ([11, 10], GUARDED | RUNNING | {"missing_days": [0, 2]}, "Ship B"),
        (
            [11, 10],
            GUARDED | {"sequential": True, "is_final": [True, False], "missing_days": [0, 2]},
            "Keep running",
        ),
    ],
)
def test_each_experiment_gets_a_sentence(advise, means, settings, summary):
    assert advise(means, **settings)[0]["summary"].startswith(summary)


def test_nothing_ships_while_a_guardrails_visitors_all_wait(tables):
    facts, design = broadcast_table(FACTS), tables.design(weight=0.5, **GUARDED, **RUNNING)
    moments = tables.moments({"A": normal(10), "B": normal(11)}, metric="a", date=START)
    results = experiment_results(moments, design, daily_results(moments, design))
    health = experiment_health(facts, enrolment([[10_000, 10_000]]), moments, design)

    def decision(waiting):
        known = with_values(results, waiting_visitors=waiting)
        return experiments(facts, known, health, design.metrics).to_pylist()[0]["decision"]

    assert (decision(0), decision(10_000)) == ("ship", "keep_running")


@pytest.mark.parametrize("role", ["guardrail", "primary"])
@pytest.mark.parametrize(("counted", "decision"), [(500, "keep_running"), (10_000, "stop")])
def test_a_harm_that_a_lagging_metric_cannot_show_yet_does_not_ship(tables, role, counted, decision):
    facts = broadcast_table(FACTS)
    design = tables.design(weight=0.5, metric=["a", "b"], role=["primary", role], **RUNNING)
    units = np.array([10_000, counted])
    arms = {"A": [10.0, 10], "B": [11.0, 9]}
    cells = {name: moments_of_summary(units, means, 100.0, units) for name, means in arms.items()}
    moments = tables.moments(cells, metric=["a", "b"], date=START)
    results = experiment_results(moments, design, daily_results(moments, design))
    results = results.append_column("waiting_visitors", [10_000 - results["visitors"].to_numpy()])
    health = experiment_health(facts, enrolment([[10_000, 10_000]]), moments, design)
    assert experiments(facts, results, health, design.metrics)["decision"].to_pylist() == [decision]


def test_the_sentence_says_which_verdict_is_withheld(tables):
    facts, design = broadcast_table(FACTS), tables.design("ABC", type="first")
    scores = np.tile([0.0, 5, 10], 1000)
    answered = {"A": np.ones(3000), "B": np.ones(3000), "C": 1.0 * (scores > 0)}
    moments = tables.moments({name: moments_of(scores, w=w) for name, w in answered.items()}, date=START)
    results = experiment_results(moments, design, daily_results(moments, design))
    health = experiment_health(facts, enrolment([[3000] * 3]), moments, design)
    [row] = experiments(facts, results, health, design.metrics).to_pylist()
    assert row["leading_variant"] == "B"
    assert row["summary"].endswith("; with C, m has no verdict (response bias).")


def test_a_survey_that_loses_its_unhappy_respondents_does_not_win(tables):
    scores = np.tile([0.0, 5, 10], 1000)
    answered = {"A": np.ones(3000), "B": 1.0 * (scores > 0)}
    row = tables.compare(*(moments_of(scores, w=w) for w in answered.values()), type="first")
    assert (row["difference"], row["verdict"], row["reason"]) == (2.5, "withheld", "response_bias")


def test_a_rate_that_rises_from_zero_is_given_in_points(tables):
    facts, design = broadcast_table(FACTS), tables.design(weight=0.5, type="conversion")
    moments = tables.moments({"A": np.zeros(1000), "B": np.arange(1000) < 410}, date=START)
    results = experiment_results(moments, design, daily_results(moments, design))
    health = experiment_health(facts, enrolment([[1000, 1000]]), moments, design)
    [row] = experiments(facts, results, health, design.metrics).to_pylist()
    # With no control successes the limits are close to Wilson's for 410 of 1,000: 38.0% and 44.1%.
    assert row["summary"] == "Ship B: m changes by +41 points (+38 to +44.1)."


def test_a_broken_experiment_has_no_verdict(advise):
    advice, (_, row) = advise(11, facts={"multi_variant_visitors": 5000})
    assert (advice["decision"], advice["failed_checks"]) == ("broken", "contamination")
    assert (row["verdict"], row["reason"], row["p_value"], row["lift_low"]) == (
        "withheld",
        "contaminated",
        None,
        None,
    )
    assert (row["lift"], row["first_crossing_date"]) == (pytest.approx(0.1), None)
