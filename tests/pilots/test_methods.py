"""Each counterfactual against a slow, literal version of its definition."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from stats_py.pilots.methods import METHODS
from stats_py.pilots.methods.leave_out import Factorisation
from stats_py.pilots.methods.neighbours import linearize
from stats_py.pilots.methods.ridge import Ridge
from stats_py.pilots.methods.synthetic_control import simplex_weights
from stats_py.pilots.simulate import simulate_chain
from stats_py.pilots.window import fill_window

SALES = simulate_chain(np.random.default_rng(1), stores=60).series["turnover"]
DONORS, HISTORY = 55, 84
WINDOW = fill_window(SALES, DONORS, HISTORY, 7)
PILOT, PLACEBO = np.arange(55, 60), np.array([3, 8, 21, 22, 40])


def test_linearization_takes_the_variance_from_40000_to_13000():
    sales = np.array([[300.0, 200, 400], [450, 600, 750]])
    linearized = linearize(sales, np.array([200.0, 500]))
    assert linearized.ravel().tolist() == [100, 0, 200, -50, 100, 250]
    assert (sales.var(ddof=1), linearized.var(ddof=1)) == (40_000, 13_000)


@pytest.mark.parametrize("group", [PILOT, PLACEBO], ids=["pilot", "placebo"])
def test_shared_ridge_equals_a_refit_of_the_group_total_on_the_other_donors(group):
    ridge = Ridge(WINDOW)
    donors = SALES[np.setdiff1d(np.arange(DONORS), group)]
    sizes = donors[:, :HISTORY].mean(axis=1)
    donors = donors / sizes[:, None]
    average, total = np.average(donors, axis=0, weights=sizes), SALES[group].sum(axis=0)
    x = np.column_stack([np.ones(len(total)), (donors - average).T])
    y = total / total[:HISTORY].mean() - average
    penalty = np.diag([0, *ridge.penalty * SALES[:DONORS, :HISTORY].mean() / sizes])
    slopes = np.linalg.solve(x[:HISTORY].T @ x[:HISTORY] + penalty, x[:HISTORY].T @ y[:HISTORY])
    expected = ((x @ slopes + average) * total[:HISTORY].mean())[HISTORY:]
    assert ridge.predict(group[None])[0].sum(axis=0) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("size", [2, 12], ids=["fewer stores than features", "more"])
def test_leaving_a_group_out_equals_a_weighted_refit(size):
    rng = np.random.default_rng(2)
    features, targets, weights = rng.normal(size=(40, 4)), rng.normal(size=(40, 3)), rng.uniform(0.2, 3, 40)
    x, kept = np.column_stack([np.ones(40), features]), slice(size, None)
    weighted = x[kept].T * weights[kept] / weights.mean()
    slopes = np.linalg.solve(weighted @ x[kept] + np.diag([0, 5, 5, 5, 5]), weighted @ targets[kept])
    found = Factorisation(features, 40, weights).fit(targets, 5).leave_out(np.arange(size)[None])[0]
    assert found == pytest.approx((targets - x @ slopes)[:size])


@pytest.mark.parametrize("method", ["nearest_levels", "nearest_dynamics", "nearest_forecast"])
def test_the_match_is_the_nearest_donor_outside_the_group(method):
    recent = SALES[:, HISTORY - 56 : HISTORY]
    lines = [
        np.polynomial.Polynomial.fit(range(8), weeks, 1) for weeks in recent.reshape(60, 8, 7).sum(axis=2)
    ]
    profiles = {
        "nearest_levels": recent,
        "nearest_dynamics": recent / recent.mean(axis=1, keepdims=True),
        "nearest_forecast": np.array([line(np.arange(8, 12)) for line in lines]),
    }[method]
    groups = np.random.default_rng(3).random((30, DONORS)).argsort(axis=1)[:, :15]
    for group, matches in zip(groups, METHODS[method](WINDOW).matches(groups), strict=True):
        others = np.setdiff1d(np.arange(DONORS), group)
        assert (matches == others[cdist(profiles[group], profiles[others]).argmin(axis=1)]).all()


def test_simplex_weights_agree_with_a_constrained_optimiser():
    rng = np.random.default_rng(4)
    candidates, target = rng.normal(size=(8, 30)), rng.normal(size=30)
    best = minimize(
        lambda w: np.square(w @ candidates - target).sum(),
        np.full(8, 1 / 8),
        bounds=[(0, 1)] * 8,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )
    assert simplex_weights(candidates, target) == pytest.approx(best.x, abs=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_the_pilots_own_sales_reach_no_counterfactual(method):
    sales = SALES.copy()
    sales[::7, 90] = np.nan
    lifted = sales.copy()
    lifted[PILOT, HISTORY:] *= 3
    groups = np.array([PILOT, PLACEBO])
    plain, changed = (METHODS[method](fill_window(each, DONORS, HISTORY, 7)) for each in (sales, lifted))
    assert changed.predict(groups) == pytest.approx(plain.predict(groups), rel=1e-9)
