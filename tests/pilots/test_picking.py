"""Stores that were chosen in another way than the pilot says."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from stats_py.pilots.judge import judge
from stats_py.pilots.panel import TURNOVER
from stats_py.pilots.picking import crowding_p_value
from stats_py.pilots.placebos import Strata
from stats_py.pilots.simulate import inject, simulate_chain
from tests.pilots.panels import design_at, result_of

CHAIN = replace(simulate_chain(np.random.default_rng(3), stores=200), metrics=(TURNOVER,))
NORTH = CHAIN.store_ids[CHAIN.attributes["region"] == "north"]


def flags(judgement):
    return {check.check_name: check.detail for check in judgement.health if not check.passed}


@pytest.mark.parametrize("lift", [0, 0.15])
def test_a_rebound_from_a_bad_month_is_no_lift(lift):
    """Every store's third month is off by a shock that is over when the pilot starts."""
    shock, sales = np.random.default_rng(0).normal(0, 0.1, (200, 1)), CHAIN.series["turnover"].copy()
    sales[:, 56:84] *= np.exp(shock)
    chain = replace(CHAIN, series={"turnover": sales})
    design = design_at(chain, 84, 28, chain.store_ids[np.argsort(shock[:, 0])[:20]])
    judgement = judge(inject(chain, design, turnover=lift), design)
    assert "picked_by_results" in flags(judgement)
    for method in ("ridge", "time_weights", "nearest_levels", "linearized"):
        row = result_of(judgement, method=method)
        assert row.lift_low < lift < row.lift_high
    assert result_of(judgement).lift == pytest.approx(lift, abs=0.02)
    assert result_of(judgement).verdict == ("better" if lift else "inconclusive")
    days = [day for day in judgement.daily if day.is_default]
    by_days = sum(day.actual for day in days) / sum(day.counterfactual for day in days)
    assert by_days - 1 == pytest.approx(result_of(judgement).lift)


def test_one_region_declared_random_is_tested_as_one_region():
    as_random, as_region = (
        judge(CHAIN, design_at(CHAIN, 84, 28, NORTH[:10], selection=selection))
        for selection in ((), ("region",))
    )
    assert "region" in flags(as_random)["picked_by_attribute"]
    assert result_of(as_random).lift_high == result_of(as_region).lift_high


def test_a_whole_region_declared_random_has_no_placebos():
    judgement = judge(CHAIN, design_at(CHAIN, 84, 28, NORTH))
    assert (result_of(judgement).verdict, result_of(judgement).reason) == ("withheld", "too_few_placebos")
    assert "region" in flags(judgement)["too_few_placebos"]


def test_crowding_agrees_with_fishers_test():
    levels, strata = np.arange(100) % 2, Strata(np.zeros(10, int), np.zeros(100, int))
    groups = strata.draw(20_000, np.random.default_rng(0))
    found = crowding_p_value(np.array([0] * 8 + [1] * 2), levels[groups], levels, strata)
    assert found == pytest.approx(stats.fisher_exact([[8, 2], [42, 48]]).pvalue, abs=0.006)
