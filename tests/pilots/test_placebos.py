import numpy as np
import pytest
from scipy import stats

from stats_py.pilots.extrapolation import overlap, random_overlap
from stats_py.pilots.panel import CannotJudge
from stats_py.pilots.placebos import Strata, placebo_test
from stats_py.pilots.validation import exact_interval

# 199 placebos whose log errors have sizes 0.001, 0.002, ... 0.199, with alternating signs.
PLACEBOS = np.exp(np.arange(1, 200) / 1000 * (-1) ** np.arange(199))


@pytest.mark.parametrize(("error", "p_value"), [(0.1905, 10 / 200), (-0.1895, 11 / 200), (0.5, 1 / 200)])
def test_the_p_value_is_a_rank_and_the_interval_agrees_with_it(error, p_value):
    test = placebo_test(np.exp(error), PLACEBOS, np.zeros(199), 0.05)
    assert test.p_value == pytest.approx(p_value)
    assert (test.lift_low, test.lift_high) == pytest.approx(np.expm1([error - 0.19, error + 0.19]))
    assert (test.p_value <= 0.05) == (test.lift_low * test.lift_high > 0)


@pytest.mark.parametrize(
    ("placebos", "alpha", "reason"),
    [
        (PLACEBOS[:18], 0.2, "too_few_placebos"),
        (PLACEBOS[:50], 0.01, "too_few_placebos"),
        (np.ones(50), 0.05, "zero_variance"),
    ],
)
def test_placebos_that_cannot_give_a_test_give_a_reason(placebos, alpha, reason):
    with pytest.raises(CannotJudge) as raised:
        placebo_test(1.1, placebos, 0 * placebos, alpha)
    assert raised.value.reason == reason


def test_the_interval_ends_where_taking_that_lift_out_of_the_pilot_stores_starts_to_reject():
    rng = np.random.default_rng(0)
    from_pilot = 1.3 * PLACEBOS * rng.choice([0, 0.2, 0.4], 199)
    rest = PLACEBOS - from_pilot / 1.3
    test = placebo_test(1.3, rest + from_pilot, from_pilot, 0.05)

    def is_rejected(lift):
        sizes = np.abs(np.log(rest + from_pilot / (1 + lift)))
        return (1 + (sizes >= abs(np.log(1.3 / (1 + lift)))).sum()) / 200 <= 0.05

    around = [test.lift_low - 1e-9, test.lift_low + 1e-9, test.lift_high - 1e-9, test.lift_high + 1e-9]
    assert [is_rejected(lift) for lift in around] == [True, False, False, True]


def test_each_placebo_store_comes_from_the_stratum_of_its_pilot_store():
    strata = Strata(pilot=np.array([2, 0, 2, 1, 2]), pool=np.arange(200) % 4)
    groups = strata.draw(199, np.random.default_rng(0))
    assert groups.shape == (199, 5)
    assert (strata.pool[groups] == strata.pilot).all()
    assert all(len(set(group)) == 5 for group in groups)


def test_few_possible_groups_are_each_used_once():
    groups = Strata(np.zeros(1, int), np.zeros(30, int)).draw(199, np.random.default_rng(0))
    assert sorted(groups.ravel()) == list(range(30))


def test_groups_that_would_be_nearly_the_same_stores_are_no_placebos():
    with pytest.raises(CannotJudge):
        Strata(np.zeros(10, int), np.zeros(13, int)).draw(199, np.random.default_rng(0))


@pytest.mark.parametrize("successes", [0, 20, 400])
def test_error_rates_have_exact_binomial_limits(successes):
    assert exact_interval(successes, 400) == pytest.approx(stats.binomtest(successes, 400).proportion_ci())


def test_overlap_of_the_whole_chain_one_bin_and_a_random_group():
    chain = np.arange(15_000) % 5
    assert overlap(chain, chain) == pytest.approx(1)
    assert overlap(np.zeros(40, int), chain) == pytest.approx(0.2)
    in_one_bin = stats.hypergeom(15_000, 3_000, 40).expect(lambda count: np.minimum(count / 40, 0.2))
    assert random_overlap(40, chain) == pytest.approx(5 * in_one_bin, abs=0.005)
