from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
import statsmodels.api as sm
from scipy import stats

from stats_py.tables.arms import estimate_arms
from stats_py.tables.columns import with_values
from stats_py.tables.results import daily_results, experiment_results
from stats_py.tables.samples import broadcast_table, moments_of, moments_of_counts, moments_of_summary
from stats_py.tables.segments import segment_results

DAYS = np.datetime64("2025-03-01") + np.arange(4)


def normal(mean, units=10_000, variance=100.0):
    return moments_of_summary(units, np.asarray(mean, dtype=float), variance, units)


def test_a_tiny_sample_keeps_its_classic_figures_and_gets_no_verdict(tables):
    row = tables.compare([10, 0, 0], [20, 10, 0])
    assert [row["difference"], row["standard_error"], row["lift"]] == pytest.approx([20 / 3, 20 / 3, 2])
    assert row["classic_p_value"] == pytest.approx(0.3868, abs=5e-5)
    assert (row["p_value"], row["lift_low"], row["verdict"], row["reason"]) == (
        None,
        None,
        "inconclusive",
        "too_early",
    )


def test_a_negative_control_mean_keeps_the_sign_of_the_change(tables):
    row = tables.compare([-30, -20, -10], [-15, -10, -5])
    assert [row["lift"], row["standard_error"], row["lift_standard_error"]] == pytest.approx(
        [0.5, 6.4550, 0.2041], abs=5e-5
    )
    assert row["classic_lift_low"] < 0.5 < row["classic_lift_high"]
    assert row["log_lift"] is None


def test_a_zero_control_mean_has_no_lift(tables):
    row = tables.compare(moments_of([-5, 0, 5]) | {"mean_y": 1e-16}, [-15, -10, -5])
    assert (row["difference"], row["lift"], row["reason"]) == (-10, None, "zero_control_mean")
    assert row["classic_difference_low"] < -10 < row["classic_difference_high"]


def test_a_large_mean_does_not_drown_a_small_spread(tables):
    row = tables.compare(1e9 + np.array([1, 2, 3]), 1e9 + np.array([2, 3, 4]))
    assert row["classic_p_value"] == pytest.approx(stats.ttest_ind([1, 2, 3], [2, 3, 4]).pvalue)


def test_thin_segments_say_why_they_have_no_test(tables):
    devices = {
        "desktop": {"A": [10, 20], "B": [20, 40]},
        "tablet": {"A": [5], "B": [7, 9]},
        "tv": {"B": [3]},
        "kiosk": {"A": [0, 0], "B": [0, 0]},
    }
    moments = pa.concat_tables(
        tables.moments(cells, dimension="device", segment=name) for name, cells in devices.items()
    )
    rows = {
        (row["segment"], row["variant"]): row for row in segment_results(moments, tables.design()).to_pylist()
    }

    def figures(segment):
        return [
            rows[segment, "B"][name]
            for name in ("mean", "difference", "standard_error", "classic_p_value", "reason")
        ]

    assert figures("desktop") == [
        30,
        15,
        pytest.approx(125**0.5),
        pytest.approx(0.3499, abs=5e-5),
        "too_early",
    ]
    assert figures("tablet") == [8, 3, None, None, "too_few_units"]
    assert figures("tv") == [3, None, None, None, "no_control"]
    assert figures("kiosk") == [0, 0, 0, None, "zero_variance"]
    assert [rows["tv", "A"][name] for name in ("visitors", "mean", "reason")] == [0, None, "no_units"]
    assert rows["kiosk", "B"]["lift"] is None
    assert rows["desktop", "B"]["heterogeneity_reason"] == "one_segment"


def test_tables_keep_their_columns_when_empty(tables):
    moments = tables.moments({"A": [1, 2], "B": [2, 3]}, date=DAYS[0], dimension="d", segment="s")
    design = tables.design()
    nothing = replace(design, metrics=design.metrics[:0], variants=design.variants[:0])
    for build in (experiment_results, daily_results, segment_results):
        assert (
            build(moments[:0], nothing).schema
            == build(moments[:0], design).schema
            == build(moments, design).schema
        )


def test_a_broken_arm_spoils_no_other(tables):
    rng = np.random.default_rng(0)
    x = rng.normal(10, 1, (2, 500))
    cells = {name: moments_of(x[i] + rng.normal(size=500), x=x[i]) for i, name in enumerate("AB")}
    rows = tables.results(cells | {"C": cells["B"] | {"mean_y": np.inf, "cov_yy": np.nan}}, cuped=True)
    assert (rows["C"]["reason"], rows["C"]["mean"], rows["C"]["p_value"]) == ("non_finite_input", None, None)
    assert rows["B"]["standard_error"] == pytest.approx((2 / 500) ** 0.5, rel=0.1)


def test_cuped_equals_a_regression_on_the_covariate(tables):
    rng = np.random.default_rng(1)
    x = rng.gamma(2, 5, (2, 2000))
    y = 0.7 * x + rng.normal(3, 4, x.shape) + [[0], [0.4]]
    row = tables.compare(moments_of(y[0], x=x[0]), moments_of(y[1], x=x[1]), cuped=True)
    fit = sm.OLS(y.ravel(), sm.add_constant(np.column_stack([np.repeat([0, 1], 2000), x.ravel()]))).fit()
    assert row["difference"] == pytest.approx(fit.params[1])
    assert row["standard_error"] == pytest.approx(fit.bse[1], rel=2e-3)
    assert row["classic_p_value"] == pytest.approx(stats.ttest_ind(y[1], y[0], equal_var=False).pvalue)


def test_a_ramp_is_compared_within_periods(tables):
    before = tables.moments({"A": moments_of_counts(2700, 90_000), "B": moments_of_counts(300, 10_000)})
    after = tables.moments(
        {"A": moments_of_counts(2000, 50_000), "B": moments_of_counts(2000, 50_000)}, period=1
    )
    moments, design = pa.concat_tables([before, after]), tables.design(type="conversion")
    control, row = experiment_results(moments, design).to_pylist()
    assert row["classic_p_value"] < 1e-6
    assert (row["difference"], row["p_value"]) == pytest.approx((0, 1))
    assert control["adjusted_mean"] == pytest.approx((9000 * 0.03 + 25_000 * 0.04) / 34_000)
    assert estimate_arms(moments, design.metrics)["adjusted_mean"].to_pylist() == pytest.approx(
        [row["adjusted_mean"]] * 2
    )


def test_arms_that_never_ran_together_are_not_compared(tables):
    moments = pa.concat_tables(
        [tables.moments({"A": normal(10)}), tables.moments({"B": normal(12)}, period=1)]
    )
    row = experiment_results(moments, tables.design()).to_pylist()[1]
    assert (row["mean"], row["difference"], row["p_value"], row["reason"]) == (
        12,
        None,
        None,
        "no_overlapping_period",
    )


@pytest.mark.parametrize("role", ["primary", "secondary", "guardrail"])
@pytest.mark.parametrize(("sequential", "has_end", "is_final"), [(1, 0, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1)])
def test_p_value_intervals_and_verdict_agree(tables, role, sequential, has_end, is_final):
    metrics = [f"m{i}" for i in range(300)]
    successes = np.random.default_rng(2).integers(480, 720, 300)
    moments = tables.moments(
        {"A": moments_of_counts(600, 9000), "B": moments_of_counts(successes - 60, 9000)}, metric=metrics
    )
    design = tables.design(
        metric=metrics,
        type=["sum", "conversion"] * 150,
        role=role,
        sequential=sequential,
        has_end=has_end,
        is_final=is_final,
    )
    rows = [row for row in experiment_results(moments, design).to_pylist() if not row["is_control"]]
    for row in rows:
        is_called = row["verdict"] in ("better", "worse")
        assert is_called == (row["p_value"] < 0.05)
        assert (
            is_called
            == (row["lift_low"] * row["lift_high"] > 0)
            == (row["difference_low"] * row["difference_high"] > 0)
        )
    assert 0 < sum(row["verdict"] == "worse" for row in rows) < 300


def test_the_final_test_spends_what_early_looks_left(tables):
    cells = {"A": normal(10), "B": normal(10.4), "C": normal(10)}
    row = tables.results(cells, sequential=True)["B"]
    assert row["p_value"] == pytest.approx(2 * 1.25 * row["classic_p_value"])
    assert row["verdict"] == "better"
    assert tables.results(cells, sequential=True, is_final=False)["B"]["verdict"] == "running"
    waiting = tables.results(cells, is_final=False)["B"]
    assert (waiting["p_value"], waiting["verdict"], waiting["reason"]) == (
        None,
        "running",
        "awaiting_final_test",
    )


@pytest.mark.parametrize(
    ("mean", "margin", "lower_is_better", "verdict"),
    [
        (10, 0.05, False, "safe"),
        (10, 0.01, False, "inconclusive"),
        (9, 0.05, False, "worse"),
        (9.6, 0.1, False, "safe"),
        (9, 0.05, True, "better"),
        (10.4, 0.05, True, "worse"),
    ],
)
def test_guardrails(tables, mean, margin, lower_is_better, verdict):
    row = tables.compare(
        normal(10), normal(mean), role="guardrail", harm_margin=margin, lower_is_better=lower_is_better
    )
    assert (row["verdict"], row["lift"]) == (verdict, pytest.approx(mean / 10 - 1))


def test_the_last_day_equals_the_result_when_metrics_end_apart(tables):
    units = 5000 * np.arange(1, 5)
    long = tables.moments({"A": normal(10, units), "B": normal(10.5, units)}, metric="long", date=DAYS)
    short = tables.moments(
        {"A": normal(10, units[:2]), "B": normal(10.3, units[:2])}, metric="short", date=DAYS[:2]
    )
    design = tables.design(
        metric=["long", "short"], role="secondary", sequential=True, final_date=DAYS[[3, 1]]
    )
    daily = daily_results(pa.concat_tables([long, short]), design)
    results = experiment_results(pa.concat_tables([long.take([3, 7]), short.take([1, 3])]), design, daily)
    last = daily.filter(daily["date"].to_numpy() == DAYS[-1]).drop_columns("date")
    assert daily["is_partial"].to_pylist()[::2] == [True, True, True, False, True, False, False, False]
    assert last.to_pylist() == results.select(last.column_names).to_pylist()
    assert [row["first_crossing_date"] for row in results.to_pylist()] == [
        None,
        DAYS[2].item(),
        None,
        DAYS[2].item(),
    ]


def test_model_error_widens_the_interval(tables):
    metrics = ["clear", "close", "unmodelled", "wide"]
    errors = broadcast_table(
        {
            "experiment": "e",
            "metric": metrics,
            "model_error_sd": [0.03, 0.005, 0.03, 0.03],
            "neutral_margin": 0.03,
            "note": "assumed",
            "reason": [None, None, "too_few_payers", None],
        }
    )
    moments = tables.moments({"A": normal(10, 10**6), "B": normal([11, 10, 11, 10.4], 10**6)}, metric=metrics)
    design = replace(tables.design(metric=metrics, role="guardrail", cuped=True), model_errors=errors)
    rows = experiment_results(moments, design).to_pylist()[1::2]
    assert [row["verdict"] for row in rows] == ["better", "neutral", "inconclusive", "inconclusive"]
    error = (1e-4 / 121 + 1e-4 / 100 + 0.03**2) ** 0.5
    assert rows[0]["lift_low"] == pytest.approx(1.1 * np.exp(-1.959964 * error) - 1)
    assert (rows[0]["note"], rows[2]["mean"], rows[2]["reason"]) == ("assumed", None, "too_few_payers")


def test_a_segment_gets_its_own_winner_only_where_the_effect_differs(tables):
    def rows(means):
        units = np.array([10_000, 10_000, 10_000, 60, 60])
        moments = tables.moments(
            {"A": normal(10, units), "B": normal(means, units)}, dimension="d", segment=list("abcde")
        )
        return segment_results(moments, tables.design()).to_pylist()[1::2]

    assert [row["recommended_variant"] for row in rows([11, 10, 9, 12, 10])] == ["B", None, "A", None, None]
    alike = rows([10.9, 11, 11.1, 12, 10])
    assert [row["recommended_variant"] for row in alike] == [None] * 5
    assert [row["shrunken_lift"] for row in alike] == pytest.approx([0.1] * 5, abs=1e-3)


def test_batches_of_experiments_change_nothing(tables, monkeypatch):
    experiment = np.array(list("edcba"))[:, None]
    means = np.random.default_rng(3).normal(10, 0.3, (5, 4))
    moments = tables.moments({"A": normal(10), "B": normal(means)}, experiment=experiment, date=DAYS)
    one = tables.design()
    metrics, variants = (
        pa.concat_tables(with_values(table, experiment=name) for name in "abcde")
        for table in (one.metrics, one.variants)
    )
    design = replace(one, metrics=metrics, variants=variants)
    whole = daily_results(moments, design)
    monkeypatch.setattr("stats_py.tables.comparisons.BATCH_ROWS", 10)
    assert whole.num_rows == 40
    assert daily_results(moments, design) == whole
