"""The factor model: cell means regressed on the factors, weighted by cell size."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from stats_py.arrays import Floats, Ints
from stats_py.missing import only
from stats_py.multivariate.space import Space, Term

FEWEST_NONZERO = 30
_MOST_PARAMETERS = 500
_NEGLIGIBLE = 1e-7


class Observations(NamedTuple):
    """One row per cell and round. `spread` is the variance among its units, NaN with fewer than two."""

    cells: Ints
    round: Ints
    units: Floats
    nonzero_units: Floats
    mean: Floats
    spread: Floats

    def variance_of_mean(self) -> Floats:
        """A cell with few outcomes takes the pooled spread: its own would make a low mean look exact."""
        is_known = ~np.isnan(self.spread)
        freedom = (self.units - 1)[is_known]
        pooled = freedom @ self.spread[is_known] / freedom.sum() if freedom.sum() else np.nan
        is_reliable = (self.nonzero_units >= FEWEST_NONZERO) & (self.spread > 0)
        return np.where(is_reliable, self.spread, pooled) / self.units


class Estimates(NamedTuple):
    value: Floats
    standard_error: Floats


class ChiSquared(NamedTuple):
    statistic: float
    degrees_of_freedom: int

    @property
    def p_value(self) -> float:
        return special.chdtrc(self.degrees_of_freedom, self.statistic) if self.degrees_of_freedom else np.nan


@dataclass(frozen=True)
class FactorModel:
    """`blind_spots` spans the combinations of coefficients that the tested cells say nothing about."""

    space: Space
    coefficients: Floats
    covariance: Floats
    blind_spots: Floats
    lack_of_fit: ChiSquared

    @property
    def is_identified(self) -> bool:
        return bool(np.abs(self.blind_spots).max(initial=0) < _NEGLIGIBLE)

    def predict(self, cells: Ints) -> Estimates:
        """Return the mean of any cells, tested or not, averaged over the rounds; NaN where not estimable."""
        return self._estimate(self.space.matrix(cells), slice(None))

    def effects(self, term: Term) -> Estimates:
        """Return what each level, or pair of levels, adds to the mean of all cells."""
        coding = self.space.coding(term)
        return self._estimate(coding.reshape(-1, coding.shape[-1]), self.space.terms[term])

    def test(self, term: Term) -> ChiSquared:
        """Return Wald's test that the term has no effect."""
        columns = self.space.terms[term]
        coefficients, covariance = self.coefficients[columns], self.covariance[columns, columns]
        if np.isnan(self.effects(term).value).any() or not covariance.trace() > 0:
            return ChiSquared(np.nan, len(coefficients))
        return ChiSquared(float(coefficients @ np.linalg.solve(covariance, coefficients)), len(coefficients))

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        """Return plausible sets of coefficients, one per row."""
        # Unlike other square roots, the symmetric one does not jump with rounding in the input.
        values, vectors = np.linalg.eigh(self.covariance)
        root = vectors * np.sqrt(values.clip(min=0)) @ vectors.T
        return self.coefficients + random.standard_normal((count, len(root))) @ root

    def _estimate(self, rows: Floats, columns: slice) -> Estimates:
        is_estimable = np.abs(rows @ self.blind_spots[columns]).max(axis=1, initial=0) < _NEGLIGIBLE
        variance = (rows @ self.covariance[columns, columns] * rows).sum(axis=1).clip(min=0)
        return Estimates(
            only(is_estimable, rows @ self.coefficients[columns]), only(is_estimable, np.sqrt(variance))
        )


def fit_factor_model(level_counts: tuple[int, ...], observed: Observations) -> FactorModel:
    """Fit main effects and a shift for each round, with two-way interactions if all can be estimated."""
    additive = Space(level_counts)
    interacting = replace(additive, has_interactions=True)
    most_parameters = min(len(np.unique(observed.cells, axis=0)), _MOST_PARAMETERS)
    if additive.parameter_count < interacting.parameter_count <= most_parameters:
        model = _fit(interacting, observed)
        if model.is_identified:
            return model
    return _fit(additive, observed)


def _fit(space: Space, observed: Observations) -> FactorModel:
    in_round = observed.round[:, None] == np.unique(observed.round)[1:]
    shifts = in_round - np.average(in_round, axis=0, weights=observed.units) if in_round.size else in_round
    matrix = np.hstack([space.matrix(observed.cells), shifts])

    # The rank is judged without the weights, so that a tiny cell cannot pass for a missing one.
    values, vectors = np.linalg.eigh(matrix.T @ matrix)
    is_seen = values > values[-1] * 1e-11
    seen, reduced = vectors[:, is_seen], matrix @ vectors[:, is_seen]
    hat = seen @ np.linalg.solve(reduced.T * observed.units @ reduced, reduced.T * observed.units)
    hat = hat[: space.parameter_count]

    variance = observed.variance_of_mean()
    return FactorModel(
        space,
        coefficients=hat @ observed.mean,
        covariance=hat * variance @ hat.T,
        blind_spots=vectors[: space.parameter_count, ~is_seen],
        lack_of_fit=_lack_of_fit(reduced, observed.mean, variance),
    )


def _lack_of_fit(matrix: Floats, mean: Floats, variance: Floats) -> ChiSquared:
    spare = len(matrix) - matrix.shape[1]
    if not (variance > 0).all():
        return ChiSquared(np.nan, spare)
    weighted, target = matrix / np.sqrt(variance)[:, None], mean / np.sqrt(variance)
    residual = target - weighted @ np.linalg.lstsq(weighted, target)[0]
    return ChiSquared(float(residual @ residual), spare)
