"""Published and hand-computed values, matched to the digits they were given in."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from stats_py import power, sample_ratio, sequential
from stats_py.categories import compare_mixes
from stats_py.comparison import normal_critical, two_sided_p
from stats_py.corrections import benjamini_hochberg
from stats_py.cuped import adjust
from stats_py.heterogeneity import heterogeneity
from stats_py.means import t_to_z, welch, z_to_t
from stats_py.proportions import ProportionComparison
from stats_py.robust import trimmed_variance
from stats_py.tables.samples import moments_of, moments_of_counts, moments_of_summary

CRITICAL = normal_critical([0.05])


def digits(*texts):
    """Numbers that match to the last digit written."""
    expected = [pytest.approx(float(text), abs=0.51 * 10.0 ** -len(text.partition(".")[2])) for text in texts]
    return expected[0] if len(texts) == 1 else expected


def proportions(*counts):
    return ProportionComparison(*np.array(counts, dtype=float)[:, None])


def test_score_test_of_a_large_table(tables):
    row = tables.compare(moments_of_counts(3120, 52000), moments_of_counts(2640, 48000), type="conversion")
    for prefix in ("", "classic_"):
        assert row[f"{prefix}p_value"] == digits("0.00069770")
        assert [row[f"{prefix}difference_{end}"] for end in ("low", "high")] == digits(
            "-0.0078847", "-0.0021122"
        )
        assert [row[f"{prefix}lift_{end}"] for end in ("low", "high")] == digits("-0.128321", "-0.036033")
    assert [row["lift"], row["lift_standard_error"]] == digits("-0.083333", "0.023536")
    assert [row["fisher_p_value"], row["chi_squared_p_value"]] == digits("0.00071758", "0.00069766")
    test = proportions(2640, 48000, 3120, 52000)
    assert [*test.z, *test.chi_squared] == digits("-3.39048", "11.49547")


def test_score_intervals_of_small_tables():
    test = proportions(56, 70, 48, 80)
    assert [*np.ravel(test.difference_interval(CRITICAL))] == digits("0.052830", "0.338173")
    assert [*np.ravel(test.lift_interval(CRITICAL))] == digits("0.079047", "0.672145")


def test_a_control_without_successes_keeps_the_difference(tables):
    row = tables.compare(moments_of_counts(0, 100), moments_of_counts(5, 100), type="conversion")
    assert [row["classic_difference_low"], row["classic_difference_high"]] == digits("0.011904", "0.111955")
    assert [row["classic_p_value"], row["fisher_p_value"]] == digits("0.02389", "0.059383")
    assert (row["lift"], row["classic_lift_low"], row["reason"]) == (None, None, "zero_control_mean")


counts = st.sampled_from([2, 7, 100, 5000, 300_000]).flatmap(
    lambda units: st.tuples(st.sampled_from([0, 1, units // 3, units - 1, units]), st.just(units))
)


@settings(max_examples=400)
@given(counts, counts)
def test_score_limits_are_where_the_restricted_likelihood_puts_them(treatment, control):
    (x1, n1), (x2, n2) = treatment, control
    test = proportions(x1, n1, x2, n2)

    def score(d):
        def slope(p):
            return x1 / (p + d) - (n1 - x1) / (1 - p - d) + x2 / p - (n2 - x2) / (1 - p)

        low, high = max(0, -d) + 1e-15, min(1, 1 - d) - 1e-15
        p = (
            low
            if slope(low) < 0
            else high
            if slope(high) > 0
            else optimize.brentq(slope, low, high, xtol=1e-17)
        )
        variance = ((p + d) * (1 - p - d) / n1 + p * (1 - p) / n2) * (n1 + n2) / (n1 + n2 - 1)
        return (x1 / n1 - x2 / n2 - d) / variance**0.5

    for limit, sign in zip(np.ravel(test.difference_interval(CRITICAL)), (1, -1), strict=True):
        assert limit == x1 / n1 - x2 / n2 == -sign or score(limit) == pytest.approx(sign * 1.96, abs=0.01)
    if x2:
        low, high = np.ravel(test.lift_interval(CRITICAL))
        assert low <= x1 * n2 / (n1 * x2) - 1 <= high
        assert (low > 0 or high < 0) == (abs(test.z[0]) > CRITICAL[0])
    if n1 + n2 < 100_000:
        assert test.fisher_p()[0] == pytest.approx(stats.fisher_exact([[x1, n1 - x1], [x2, n2 - x2]]).pvalue)


def test_categories():
    test = compare_mixes(np.array([[30.0, 20, 50], [45, 15, 40]]))
    assert [test.statistic, test.df, stats.chi2.sf(test.statistic, 2)] == digits("4.825397", "2", "0.089573")
    merged = compare_mixes(np.array([[30.0, 2, 50, 4], [45, 1, 40, 5]]))
    assert merged.statistic == pytest.approx(stats.chi2_contingency([[30, 6, 50], [45, 6, 40]]).statistic)
    assert merged.df == 2


@pytest.mark.parametrize(
    ("treatment", "control", "expected"),
    [
        ((100, 11.0, 25.0), (100, 10.0, 16.0), ("0.640312", "188.898", "0.120024", "-0.025081", "0.238864")),
        ((50, 11.0, 9.0), (200, 10.0, 25.0), ("0.738896", "125.753", "0.178365", "-0.044938", "0.254387")),
    ],
)
def test_means_with_the_variance_guard(tables, treatment, control, expected):
    moments = tables.moments({"A": moments_of_summary(*control, 50), "B": moments_of_summary(*treatment, 50)})
    test = tables.design().read(moments).arms.stratified.test
    figures = [test.standard_error, test.df, two_sided_p(test.z), *test.lift_interval(CRITICAL)]
    assert [figure[1] for figure in figures] == digits(*expected)


def test_ratio(tables):
    cell = moments_of([10, 0, 30, 20, 60], w=[1, 0, 2, 2, 3])
    row = tables.compare(cell, cell, type="ratio")
    assert [row["mean"], row["arm_standard_error"] ** 2] == digits("15.0", "6.83594")


def test_cuped(tables):
    cells = {"A": moments_of([2, 2, 5, 7], x=[1, 2, 3, 6]), "B": moments_of([4, 6, 6, 10], x=[2, 3, 4, 7])}
    moments = tables.design().read(tables.moments(cells)).arms.cells
    adjusted = adjust(moments, np.zeros(2, int), np.zeros(2, int), np.array([True]))
    assert [*adjusted.slope, *adjusted.mean] == digits("1.107143", "4.553571", "5.946429")


def test_yuen():
    control = np.array([250, 272, 240, 230, 255, 271, 275, 245, 260, 240.0])
    treatment = np.array([262, 281, 249, 244, 266, 279, 420, 251, 270, 255.0])
    arms = []
    for values in (np.sort(treatment), np.sort(control)):
        variance = trimmed_variance(10, 8, np.clip(values, values[1], values[-2]).var(ddof=1))
        arms += [values[1:-1].mean(), variance, 8]
    test = welch(*arms)
    assert [10 / test.standard_error, test.df, two_sided_p(test.z)] == digits(
        "1.322339", "13.9834", "0.207277"
    )


def test_confidence_sequence():
    alpha = np.array([0.05, 0.01])
    tuning = sequential.tuning(alpha)
    assert [*tuning] == digits("8.21197", "11.75637")
    assert [*sequential.critical_value(alpha, tuning)] == digits("3.035122", "3.571606")
    assert sequential.p_value(4, tuning[1]) == digits("0.0022432")


@pytest.mark.parametrize("df", [9, 200, 1e6])
def test_t_and_z_convert_both_ways_far_into_the_tail(df):
    z = np.array([0.5, 3, 20, 34, 40, 60])
    assert t_to_z(z_to_t(z, df), df) == pytest.approx(z)
    assert z_to_t(z[:2], df) == pytest.approx(stats.t.isf(stats.norm.sf(z[:2]), df))


def test_benjamini_hochberg():
    p = np.array([0.01, 0.04, 0.3, 0.03, np.nan, 0.2])
    adjusted = benjamini_hochberg(p, np.array([0, 0, 1, 0, 0, 0]))
    assert adjusted == pytest.approx([0.04, 0.16 / 3, 0.3, 0.16 / 3, np.nan, 0.2], nan_ok=True)


def test_sample_ratio():
    evidence = sample_ratio.log_bayes_factor(np.array([[52000, 48000], [5100, 4900]]), np.array([0.5, 0.5]))
    assert [*evidence] == digits("76.4853", "-0.329512")
    assert sample_ratio.p_from_evidence(evidence)[1] == 1


def test_heterogeneity():
    result = heterogeneity(np.array([0.1, 0, -0.02]), np.full(3, 0.03**2), np.zeros(3, int))
    figures = [result.statistic, result.p_value, result.between_variance, result.shrunken]
    assert [figure[0] for figure in figures] == digits("9.185185", "0.010127", "0.0032333", "0.084032")


@pytest.mark.parametrize(("is_sequential", "per_arm"), [(False, 53_208), (True, 56_830)])
def test_sample_size(is_sequential, per_arm):
    critical = power.planned_critical(is_sequential=is_sequential)
    variance = power.unit_variance(0.033 * 0.967, 0.03 * 0.97)
    units = power.required_units(0.003, variance, critical)
    assert np.ceil(units / 2) == per_arm
    assert power.power_at(units, 0.003, variance, critical) == pytest.approx(0.8)
    assert power.detectable_difference(units, variance, critical) == pytest.approx(0.003)
    assert power.detectable_rate_difference(units, 0.03, critical) == pytest.approx(0.003)


def test_net_promoter_score_is_among_those_who_answer(tables):
    answers = [100] * 50 + [0] * 30 + [-100] * 20
    cell = moments_of(answers + [0] * 400, w=[1] * 100 + [0] * 400)
    row = tables.compare(cell, cell, type="first", in_points=True)
    assert [row["mean"], row["arm_standard_error"]] == digits("30.0", "7.849596")
    assert (row["visitors"], row["units"], row["lift"], row["p_value"]) == (500, 100, None, 1)
