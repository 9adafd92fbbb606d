import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from stats_py.bayes.past_split import has_broken_split
from stats_py.tables.comparisons import Design
from stats_py.tables.posterior_details import pairwise_probabilities, posterior_densities
from stats_py.tables.posteriors import posteriors
from stats_py.tables.results import experiment_results
from stats_py.tables.samples import (
    METRIC_DEFAULTS,
    broadcast_table,
    moments_of,
    moments_of_counts,
    moments_of_summary,
)

KEYS = {"experiment": "e", "metric": "m"}


def infer(cells, planned=None, prior=(np.nan, np.nan), scale=np.nan, **settings):
    position = np.arange(planned or len(cells["mean_y"]))
    names = np.char.mod("v%03d", position)
    design = Design(
        broadcast_table(KEYS | METRIC_DEFAULTS | settings),
        broadcast_table(
            {"experiment": "e", "variant": names, "position": position, "is_control": position == 0}
        ),
    )
    moments = broadcast_table(KEYS | {"variant": names[: len(cells["mean_y"])], "period": 0} | cells)
    priors = broadcast_table(KEYS | {"rate_alpha": prior[0], "rate_beta": prior[1], "lift_scale": scale})
    return posteriors(experiment_results(moments, design), priors)


def rates(successes, visitors, **settings):
    return infer(moments_of_counts(np.array(successes), np.array(visitors)), type="conversion", **settings)


def test_published_example_from_counts():
    control, treatment = rates([30, 40], 1000, prior=(0.93, 32.73)).to_pylist()
    assert (treatment["posterior_alpha"], treatment["posterior_beta"]) == pytest.approx((40.93, 992.73))
    assert treatment["prob_best"] == treatment["prob_beats_control"] == pytest.approx(0.8868, abs=5e-5)
    assert (control["prior"], control["prob_beats_control"]) == ("fitted", None)
    assert treatment["shrunken_reason"] == "no_history"


def test_an_unequal_split_invents_no_lift():
    small, large = rates([50, 450], [500, 4500], prior=(9, 291)).to_pylist()
    assert small["posterior_mean"] == pytest.approx(large["posterior_mean"])


def test_lower_is_better_flips_probabilities_but_not_the_lift():
    higher, lower = (rates([300, 340], 5000, scale=0.05, lower_is_better=flag) for flag in (False, True))
    for column in ("prob_best", "prob_beats_control", "shrunken_prob_better"):
        assert lower[column][1].as_py() == pytest.approx(1 - higher[column][1].as_py(), abs=1e-4)
    assert 0 < lower["shrunken_lift"][1].as_py() == higher["shrunken_lift"][1].as_py() < 340 / 300 - 1
    assert pairwise_probabilities(lower)["prob_better"][0].as_py() > 0.9


def test_negative_means_rank_by_their_difference():
    cells = moments_of_summary(3, np.array([-20.0, -10.0]), np.array([100.0, 25.0]), 3)
    treatment = infer(cells, scale=0.05).to_pylist()[1]
    assert treatment["prob_best"] == pytest.approx(stats.norm.cdf(10 / 6.4550), abs=1e-4)
    assert (treatment["shrunken_lift"], treatment["shrunken_reason"]) == (None, "non_positive_mean")


def test_arms_without_a_posterior_say_why():
    empty = rates([3], 100, planned=2).to_pylist()
    assert [(row["reason"], row["prob_best"]) for row in empty] == [
        ("no_comparison", None),
        ("no_units", None),
    ]
    assert empty[0]["posterior_mean"] == pytest.approx(4 / 102)
    constant = infer(moments_of_summary(50, np.zeros(2), 0.0, 0))
    assert constant["reason"].to_pylist() == ["zero_variance"] * 2
    assert posterior_densities(constant).num_rows == pairwise_probabilities(constant).num_rows == 0


def test_an_arm_with_no_order_yet_is_not_certain_of_zero():
    table = infer(moments_of_summary(100, np.array([0.0, 0.1]), np.array([0.0, 1.0]), np.array([0, 1])))
    assert table["prob_best"][1].as_py() == pytest.approx(stats.norm.cdf(0.1 / np.sqrt(0.02)), abs=1e-4)


def test_details_of_hundreds_of_variants_keep_the_control_and_the_leaders():
    table = rates(np.arange(100, 400), 10_000)
    densities, pairs = posterior_densities(table), pairwise_probabilities(table)
    leaders = {"v000", *(f"v{number}" for number in range(281, 300))}
    assert set(densities["variant"].to_pylist()) == set(pairs["variant"].to_pylist()) == leaders
    assert pairs.num_rows == 20 * 19
    curve = densities.slice(0, 80)
    assert integrate.trapezoid(curve["density"], curve["value"]) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("visitors", "is_broken"),
    [
        ([50_100, 49_900], False),
        ([52_000, 48_000], True),
        ([55_000, 45_000], False),
        ([40_000, 30_000, 30_000], False),
        ([92_000, 8_000], False),
        ([30_000, 30_000, 27_000], True),
    ],
)
def test_a_split_with_no_plan_is_judged_only_when_it_was_plainly_meant_to_be_round(visitors, is_broken):
    assert set(has_broken_split(np.array(visitors, dtype=float), np.zeros(len(visitors), dtype=int))) == {
        is_broken
    }


@given(
    st.lists(
        st.lists(st.sampled_from([0, 0, 1, -3, 1e-9, 1e12, np.inf]), min_size=1, max_size=5),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(["conversion", "sum"]),
    st.sampled_from([(np.nan, np.nan), (0.01, 2), (300, 9700)]),
    st.booleans(),
)
def test_on_any_tiny_arms_the_chances_add_up_or_a_reason_is_given(arms, kind, prior, lower_is_better):
    with np.errstate(invalid="ignore"):
        each = [moments_of(np.not_equal(arm, 0) if kind == "conversion" else arm) for arm in arms]
    cells = {name: np.array([arm[name] for arm in each]) for name in each[0]}
    table = infer(cells, planned=4, prior=prior, scale=0.05, type=kind, lower_is_better=lower_is_better)
    ranked = [row for row in table.to_pylist() if row["prob_best"] is not None or not row["reason"]]
    assert sum(row["prob_best"] for row in ranked) == pytest.approx(1 if ranked else 0)
    assert all(row["expected_loss"] >= 0 and row["posterior_low"] <= row["posterior_high"] for row in ranked)
    assert posterior_densities(table)["density"].null_count == 0
    assert pairwise_probabilities(table)["prob_better"].null_count == 0
