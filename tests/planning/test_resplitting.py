import numpy as np
import pytest
from pytest import approx

from stats_py.moments import Moments
from stats_py.resplitting import flip_outcomes, pool, random_halves, transform_outcomes


def moments(*cells):
    """Each cell is an array with a row for each of y, w, x and z."""
    units = np.array([cell.shape[1] for cell in cells], dtype=float)
    nonzero = np.array([np.count_nonzero(cell[0]) for cell in cells], dtype=float)
    scatter = np.array([np.cov(cell) * (cell.shape[1] - 1) for cell in cells])
    return Moments(units, units, nonzero, np.array([cell.mean(axis=1) for cell in cells]), scatter)


def assert_same(found, expected):
    for name, values in vars(expected).items():
        assert getattr(found, name) == approx(values, abs=1e-6), name


def test_pooled_buckets_equal_their_units_taken_together():
    rng = np.random.default_rng(0)
    buckets = [[1e6 + rng.normal(size=(4, rng.integers(2, 9))) for _day in range(3)] for _ in range(6)]
    members = random_halves(6, 2, rng)
    assert (members.reshape(2, 2, 6).sum(axis=1) == 1).all()
    arms = [np.hstack([buckets[i][day] for i in np.flatnonzero(row)]) for row in members for day in range(3)]
    assert_same(pool(moments(*(cell for bucket in buckets for cell in bucket)), members), moments(*arms))


def test_scaling_moments_equals_scaling_units():
    y, w, x, z = cell = np.random.default_rng(0).lognormal(size=(4, 50))
    assert_same(transform_outcomes(moments(cell), 1.1, 3), moments(np.array([1.1 * y + 3 * w, w, x, z])))


@pytest.mark.parametrize("chance", [0.3, -0.3])
def test_flipping_moments_equals_flipping_units_on_average(chance):
    rng = np.random.default_rng(0)
    x = rng.random(2_000) < 0.3
    y, ones = rng.random(2_000) < 0.1 + 0.5 * x, np.ones(2_000)
    flipped = flip_outcomes(moments(*[np.array([y, ones, x, ones])] * 200), np.full(200, chance), rng)
    expected = y + chance * (~y if chance > 0 else y)
    assert flipped.is_binary.all()
    assert flipped.mean[:, 0].mean() == approx(expected.mean(), rel=0.01)
    assert flipped.scatter[:, 0, 2].mean() == approx(np.cov(expected, x)[0, 1] * 1_999, rel=0.01)
