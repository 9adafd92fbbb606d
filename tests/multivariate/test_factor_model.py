import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from stats_py.multivariate.design import fractional_design, next_round
from stats_py.multivariate.model import Observations, fit_factor_model
from stats_py.multivariate.search import best_cells
from stats_py.multivariate.space import Space

BUTTON = Space((3, 2, 4))


def observe(cells, mean, rounds=0, units=1000.0, spread=4.0):
    full = np.ones(len(cells))
    return Observations(cells, (full * rounds).astype(int), full * units, full * units, mean, full * spread)


def additive(cells):
    return 10 + np.array([-1, 0, 1])[cells[:, 0]] + np.array([0.3, -0.1, -0.1, -0.1])[cells[:, 2]]


def test_a_fraction_agrees_with_weighted_least_squares_on_dummy_codes():
    random = np.random.default_rng(0)
    cells = fractional_design(BUTTON, 12, random)
    units = random.integers(500, 3000, 12).astype(float)
    mean = additive(cells) + random.normal(0, 2 / np.sqrt(units))
    model = fit_factor_model(BUTTON.level_counts, observe(cells, mean, units=units))

    def dummies(rows):
        return sm.add_constant(np.hstack([np.eye(n)[rows[:, f], 1:] for f, n in enumerate((3, 2, 4))]))

    oracle = sm.WLS(mean, dummies(cells), units / 4).fit(cov_type="fixed scale")
    everywhere = dummies(BUTTON.all_cells())
    predicted = model.predict(BUTTON.all_cells())
    assert not model.space.has_interactions
    assert predicted.value == pytest.approx(everywhere @ oracle.params)
    assert predicted.standard_error == pytest.approx(oracle.t_test(everywhere).sd)
    assert model.test((2,)).p_value == pytest.approx(oracle.wald_test(np.eye(7)[4:], scalar=True).pvalue)
    assert model.lack_of_fit.p_value == pytest.approx(stats.chi2.sf(oracle.ssr, 5))


def test_a_full_grid_finds_an_interaction():
    cells = BUTTON.all_cells()
    crossing = np.array([[0.5, -0.5], [-0.5, 0.5], [0, 0]])
    model = fit_factor_model((3, 2, 4), observe(cells, additive(cells) + crossing[cells[:, 0], cells[:, 1]]))
    assert model.effects((0, 1)).value == pytest.approx(crossing.ravel())
    assert model.effects((2,)).value == pytest.approx([0.3, -0.1, -0.1, -0.1])
    assert model.test((0, 1)).p_value < 1e-9 < 0.99 < model.test((1, 2)).p_value


def test_a_better_week_is_not_credited_to_the_cells_of_that_round():
    first = fractional_design(BUTTON, 12, np.random.default_rng(0))
    second = np.array([[2, 0, 0], [2, 1, 0], [2, 1, 1]])
    cells, rounds = np.vstack([first, second]), np.repeat([0, 1], [12, 3])
    model = fit_factor_model((3, 2, 4), observe(cells, additive(cells) + 5 * rounds, rounds))
    assert model.effects((0,)).value == pytest.approx([-1, 0, 1], abs=1e-9)
    assert model.predict(second).value == pytest.approx(additive(second) + 5 * 3 / 15)


def test_factors_that_always_change_together_cannot_be_told_apart():
    model = fit_factor_model((2, 2), observe(np.array([[0, 0], [1, 1]]), np.array([1.0, 2.0])))
    assert np.isnan(model.effects((0,)).value).all()
    assert np.isnan(model.test((0,)).p_value)
    assert model.predict(np.array([[1, 1], [0, 1]])).value == pytest.approx([2, np.nan], nan_ok=True)


def test_the_exchange_finds_the_orthogonal_array_of_four_three_level_factors():
    cells = fractional_design(Space((3, 3, 3, 3)), 9, np.random.default_rng(0))
    for pair in itertools.combinations(range(4), 2):
        assert len(np.unique(cells[:, pair], axis=0)) == 9


def test_a_design_in_an_unlistable_space_is_distinct_and_estimates_everything():
    space = Space((3,) * 25)
    cells = fractional_design(space, 60, np.random.default_rng(0))
    assert len(np.unique(cells, axis=0)) == 60
    assert np.linalg.matrix_rank(space.matrix(cells)) == 51


def test_climbing_nearly_always_reaches_the_best_cell_of_an_interacting_space():
    space = Space((4,) * 6, has_interactions=True)
    coefficients = np.random.default_rng(0).normal(size=(100, space.parameter_count))
    coefficients[:, 19:] *= 0.3
    cells = space.all_cells()
    exact = cells[(coefficients @ space.matrix(cells).T).argmax(axis=1)]
    assert (best_cells(space, coefficients) == exact).all(axis=1).mean() >= 0.95


@pytest.mark.parametrize(("lower_is_better", "color"), [(False, 2), (True, 0)])
def test_the_next_round_keeps_what_is_settled_and_varies_what_is_not(lower_is_better, color):
    cells = fractional_design(BUTTON, 12, np.random.default_rng(0))
    model = fit_factor_model((3, 2, 4), observe(cells, additive(cells)))
    proposed = next_round(model, 6, lower_is_better, np.random.default_rng(0))
    assert set(proposed[:, 0]) == {color}
    assert set(proposed[:, 1]) == {0, 1}
