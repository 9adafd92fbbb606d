"""One metric at one launch: actual against counterfactual, for the pilot or any group of donors."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from stats_py.arrays import Flags, Floats, Ints
from stats_py.missing import divide
from stats_py.pilots.methods import METHODS, Counterfactual
from stats_py.pilots.picking import Picking
from stats_py.pilots.window import Window

STORES_AT_ONCE = 10_000
BOOTSTRAP_RESAMPLES = 2_000


@dataclass(frozen=True)
class Outcome:
    """Totals over observed periods, as series x groups x stores. A second series is a denominator."""

    actual: Floats
    predicted: Floats
    periods: Floats

    def ratios(self) -> Floats:
        """Return each group's actual over predicted, that is 1 + lift; NaN without a positive prediction."""
        predicted = self.predicted.sum(axis=-1)
        return quotient(divide(self.actual.sum(axis=-1), np.where(predicted > 0, predicted, np.nan)))

    def of_stores(self, columns: Ints | Flags) -> Self:
        return type(self)(self.actual[..., columns], self.predicted[..., columns], self.periods[..., columns])

    def without_each_store(self) -> Floats:
        """Return the first group's ratio with each of its stores left out in turn."""
        actual, predicted = (
            totals[:, 0].sum(axis=1, keepdims=True) - totals[:, 0] for totals in (self.actual, self.predicted)
        )
        return quotient(divide(actual, predicted))

    def selling_only(self, stores: Flags) -> Self:
        """Return the outcome in which only the marked groups x stores have any of the first series."""
        actual = self.actual.copy()
        actual[0] *= stores
        return replace(self, actual=actual)

    def levels(self) -> tuple[float, float]:
        """Return the first group's actual and predicted value per store and period, or the ratio's value."""
        periods = self.periods[:, 0].sum(axis=-1)
        actual, predicted = (
            divide(totals[:, 0].sum(axis=-1), periods) for totals in (self.actual, self.predicted)
        )
        return float(quotient(actual)), float(quotient(predicted))

    def difference(self) -> float:
        """Return the first group's effect per period, counting each store once whatever its gaps."""
        if len(self.actual) > 1:
            return float(np.subtract(*self.levels()))
        by_store = divide(self.actual[0, 0] - self.predicted[0, 0], self.periods[0, 0])
        return float(by_store[~np.isnan(by_store)].mean())

    def bootstrap(self, alpha: float, rng: np.random.Generator) -> tuple[float, float]:
        """Return limits of the first group's lift from resampling whole stores; NaN for one store."""
        stores = np.flatnonzero(self.periods[0, 0] > 0)
        if len(stores) < 2:
            return np.nan, np.nan
        ratios = self.of_stores(rng.choice(stores, (BOOTSTRAP_RESAMPLES, len(stores)))).ratios()
        low, high = np.nanquantile(ratios, [alpha / 2, 1 - alpha / 2]) - 1
        return float(low), float(high)


def quotient(by_series: Floats) -> Floats:
    """Divide the first series by the second, if there is one."""
    return by_series[0] if len(by_series) == 1 else divide(by_series[0], by_series[1])


class Series:
    """A window, and the methods fitted to it so far."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self._fits: dict[str, Counterfactual] = {}

    def fitted(self, method: str) -> Counterfactual:
        if method not in self._fits:
            self._fits[method] = METHODS[method](self.window)
        return self._fits[method]

    def paths(self, method: str, groups: Ints, hidden: Flags | None = None) -> Floats:
        """Return actual, predicted and 1, each groups x stores x periods and zero where not observed."""
        seen = self.window.observed[groups, self.window.history :]
        if hidden is not None:
            seen &= ~hidden
        return np.stack([self.window.during[groups] * seen, self.fitted(method).predict(groups) * seen, seen])


@dataclass(frozen=True)
class Comparison:
    """`donors` and `pilot` are rows of the panel. Groups are rows of the windows: donors, then the pilot."""

    series: tuple[Series, ...]
    donors: Ints
    pilot: Ints
    picking: Picking | None = None
    _corrections: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    @property
    def pilot_group(self) -> Ints:
        return len(self.donors) + np.arange(len(self.pilot))[None, :]

    def outcome(self, method: str, groups: Ints, hidden: Flags | None = None) -> Outcome:
        """Compare groups with their counterfactuals, without the `hidden` stores x periods."""
        outcome = self._uncorrected(method, groups, hidden)
        outcome.predicted[0] *= self._correction(method)[groups]
        return outcome

    def by_period(self, method: str) -> tuple[Floats, Floats, Floats]:
        """Return the pilot's actual and predicted value in each period, and the stores behind them."""
        paths = [series.paths(method, self.pilot_group)[:, 0] for series in self.series]
        paths[0][1] *= self._correction(method)[self.pilot_group[0], None]
        in_every_series = np.prod([seen for _, _, seen in paths], axis=0)
        actual, predicted, stores = (np.stack(paths, axis=1) * in_every_series).sum(axis=2)
        return quotient(actual), quotient(predicted), stores[0]

    def _uncorrected(self, method: str, groups: Ints, hidden: Flags | None = None) -> Outcome:
        parts = np.array_split(groups, 1 + groups.size // STORES_AT_ONCE)
        totals = [
            np.concatenate([series.paths(method, part, hidden).sum(axis=-1) for part in parts], axis=1)
            for series in self.series
        ]
        return Outcome(*np.stack(totals, axis=1))

    def _correction(self, method: str) -> Floats:
        """Return the factor on each store's counterfactual: 1, unless the pilot was picked by its results."""
        if self.picking is None:
            return np.ones(len(self.donors) + len(self.pilot))
        if method not in self._corrections:
            each_donor = self._uncorrected(method, np.arange(len(self.donors))[:, None])
            self._corrections[method] = self.picking.correction(each_donor.ratios())
        return self._corrections[method]
