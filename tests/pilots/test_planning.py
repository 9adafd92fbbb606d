from dataclasses import replace

import numpy as np
import pytest

from stats_py.pilots.panel import CannotJudge
from stats_py.pilots.planning import effect_error_table, propose_stores, smallest_design
from stats_py.pilots.power import Runs, lifts_found
from stats_py.pilots.simulate import simulate_chain
from stats_py.pilots.trial import Trial
from tests.pilots.panels import design_at

CHAIN = simulate_chain(np.random.default_rng(6), days=200)
DESIGN = design_at(CHAIN, 200, 28, [])


@pytest.fixture(scope="module")
def table():
    return effect_error_table(CHAIN, DESIGN, [5, 20, 100], [2, 4, 52], {})


def test_the_table_has_every_error_rate_and_only_designs_the_chain_supports(table):
    assert {(row.stores, row.weeks) for row in table} == {(5, 2), (5, 4), (20, 2), (20, 4)}
    assert len(table) == 4 * 16


def test_with_normal_errors_and_few_of_the_stores_the_lift_is_near_the_z_tests(table):
    usual = next(row for row in table if (row.stores, row.alpha, row.beta) == (5, 0.05, 0.2))
    assert usual.detectable_lift == pytest.approx((1.959964 + 0.841621) * usual.error_sd, rel=0.15)


@pytest.mark.parametrize("alpha", [0.01, 0.05, 0.2])
def test_a_runs_least_lift_is_where_its_p_value_crosses_alpha(alpha):
    rng = np.random.default_rng(0)
    ratios = np.exp(0.03 * rng.standard_t(3, (40, 199)))
    ratios[:, :5] = np.nan
    runs = Runs(rng.normal(0, 0.01, 40), ratios, rng.choice([0, 0.2, 0.4], ratios.shape))
    for run, lift in enumerate(runs.least_lifts(alpha)):
        assert runs.p_values(lift + 1e-9)[run] <= alpha < runs.p_values(lift - 1e-9)[run]


@pytest.mark.parametrize("seed", range(10))
def test_rounding_does_not_decide_the_run_that_sets_the_lift(seed):
    rng = np.random.default_rng(seed)
    runs = Runs(rng.normal(0, 0.01, 40), rng.lognormal(0, 0.03, (40, 199)), rng.choice([0, 0.2], (40, 199)))
    [lift] = lifts_found([runs], 0.05, [0.2])
    assert (runs.p_values(lift) > 0.05).sum() == 7  # the lift is the 33rd of 40


def test_no_lift_is_promised_where_the_placebos_cannot_reach_alpha():
    runs = Runs(np.zeros(1), np.full((1, 19), 1.02), np.zeros((1, 19)))
    assert lifts_found([runs], 0.05, [0.2]) == [pytest.approx(0.02)]
    assert lifts_found([runs], 0.01, [0.2]) == [None]


def test_four_times_the_stores_halve_the_error(table):
    sds = {row.stores: row.error_sd for row in table if row.weeks == 4}
    assert sds[5] / sds[20] == pytest.approx(2, rel=0.2)


def test_the_table_reads_from_effect_to_design(table):
    usual = [row for row in table if (row.alpha, row.beta) == (0.05, 0.2)]
    designs = [smallest_design(usual, effect) for effect in (0.5, 0.022, 0.001)]
    assert [design and (design.stores, design.weeks) for design in designs] == [(5, 2), (20, 2), None]


def test_proposed_stores_meet_the_constraints_and_avoid_other_pilots():
    taken = frozenset(CHAIN.store_ids[:100])
    trial = Trial(CHAIN, replace(DESIGN, stores_in_other_pilots=taken))
    stores = propose_stores(trial, 10, {"region": ["north", "east"]})
    assert len(set(stores) - taken) == 10
    assert set(CHAIN.attributes["region"][CHAIN.among(stores)]) <= {"north", "east"}


def test_proposed_stores_are_spread_evenly_over_sizes():
    trial = Trial(CHAIN, DESIGN)
    assert np.bincount(trial.size_bins[CHAIN.among(propose_stores(trial, 20, {}))]).tolist() == [4] * 5


@pytest.mark.parametrize(
    ("count", "region", "message"), [(5, "North", "There are: centre"), (40, "north", "3 others each")]
)
def test_an_impossible_proposal_says_why(count, region, message):
    with pytest.raises(CannotJudge, match=message):
        propose_stores(Trial(CHAIN, DESIGN), count, {"region": [region]})
