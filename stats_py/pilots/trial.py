"""A pilot placed at a launch date, real or past: which stores take part, and how they are compared."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stats_py.arrays import Flags, Floats, Ints
from stats_py.missing import divide
from stats_py.pilots.comparison import Comparison, Series
from stats_py.pilots.gaps import has_full_history, usual_periods
from stats_py.pilots.methods import METHODS
from stats_py.pilots.methods.neighbours import MATCHING_DAYS
from stats_py.pilots.methods.synthetic_control import MAX_STORES
from stats_py.pilots.panel import MIN_HISTORY_DAYS, RECENT_DAYS, CannotJudge, Design, Metric, Panel
from stats_py.pilots.picking import DRAWS, PLAINLY_UNUSUAL, UNUSUAL, crowding_p_value, find_picking
from stats_py.pilots.placebos import MIN_PLACEBOS, Strata
from stats_py.pilots.window import fill_window, last_days

MIN_DONORS = 20
DONORS_PER_STORE = 3
SIZE_BINS = 5
MAX_PAST_LAUNCHES = 8


class Trial:
    """The panel from `history` periods before `launch` until the pilot's length after it."""

    def __init__(self, panel: Panel, design: Design, launch: int | None = None) -> None:
        """Without `launch`, start when the pilot does, or where the data ends if that is sooner."""
        self.panel, self.design = panel, design
        self.length = panel.position(design.end) - panel.position(design.start)
        self.launch = min(panel.position(design.start), panel.periods) if launch is None else launch
        self.history = min(self.launch, design.fitting_days(panel.step_days) // panel.step_days)
        if self.history < 1:
            raise CannotJudge("no_history", "There are no sales before the start.")
        if self.length < 1:
            raise CannotJudge("no_pilot_data", "No week of the sales is dated between the start and the end.")
        self.recent = last_days(RECENT_DAYS, self.history, panel.periods_per_week)
        self.is_open = ~np.isnan(self.values("turnover"))
        self.usual = usual_periods(self.is_open, self.recent, panel.periods_per_week)
        self.has_history = has_full_history(self.is_open[:, self.recent], self.usual[:, self.recent])
        self.is_listed = panel.among(design.stores)
        self.is_elsewhere = panel.among(design.stores_in_other_pilots)
        self.is_pilot = self.is_listed & self.has_history
        self.is_donor = self.has_history & ~self.is_listed & ~self.is_elsewhere
        self._last_series: dict[tuple[str, bytes], Series] = {}
        self._strata: dict[tuple[bytes, bytes, bool, bool], Strata] = {}

    def values(self, series: str) -> Floats:
        return self.panel.between(series, self.launch - self.history, self.launch + self.length)

    def past_launches(self) -> range:
        """Return earlier launches, latest first: on the same weekday, and never overlapping."""
        week = self.panel.periods_per_week
        stride = -(-self.length // week) * week
        earliest = MIN_HISTORY_DAYS // self.panel.step_days
        return range(self.launch - stride, earliest - 1, -stride)[:MAX_PAST_LAUNCHES]

    def methods(self) -> list[str]:
        """Return the methods that can be fitted. With next to no data, that is difference in differences."""
        if self.history < max(8, 2 * self.panel.periods_per_week) or self.is_donor.sum() < 5:
            return ["linearized"]
        is_small = self.is_pilot.sum() <= MAX_STORES or self.design.method == "synthetic_control"
        return [method for method in METHODS if is_small or method != "synthetic_control"]

    def compare(self, metric: Metric) -> Comparison:
        """Set up one metric, on the stores that have a positive baseline in it."""
        usable = np.logical_and.reduce([self._has_baseline(series) for series in metric.series])
        donors, pilot = np.flatnonzero(self.is_donor & usable), np.flatnonzero(self.is_pilot & usable)
        if not usable.any():
            raise CannotJudge(
                "non_positive_baseline", f"No store has a positive {metric.name} before the start."
            )
        if not len(donors):
            raise CannotJudge("too_few_donors", f"No other store has a history of {metric.name}.")
        return Comparison(tuple(self._series(name, donors, pilot) for name in metric.series), donors, pilot)

    def compare_pilot(self, metric: Metric) -> Comparison:
        """Set up one metric that every pilot store must have: leaving some out changes the question."""
        if unknown := sorted(set(self.design.stores) - set(self.panel.store_ids[self.is_listed])):
            raise CannotJudge("unknown_store", f"The sales have no store {', '.join(unknown)}.")
        if not self.is_pilot.any():
            raise CannotJudge("no_history", "No pilot store has 90% of its usual days before the start.")
        comparison = self.compare(metric)
        if lacking := self.panel.store_ids[
            np.setdiff1d(np.flatnonzero(self.is_pilot), comparison.pilot)
        ].tolist():
            detail = f"No positive {metric.name} before the start in {', '.join(lacking)}."
            raise CannotJudge("non_positive_baseline", detail)
        try:
            groups = self.placebo_strata(comparison, comparison.pilot).draw(DRAWS, np.random.default_rng(2))
        except CannotJudge:  # there will be no test, and that is reported with the results
            return comparison
        return replace(comparison, picking=find_picking([each.window for each in comparison.series], groups))

    def placebo_strata(
        self, comparison: Comparison, pilot: Ints, *, by_size: bool = False, trusted: bool = False
    ) -> Strata:
        """Return the strata for drawing groups like `pilot` from all the compared stores, or say why not.

        A `trusted` pilot is known to have been drawn as the selection says, so that is not tested.
        """
        donors = comparison.donors
        if self.history * self.panel.step_days < MIN_HISTORY_DAYS:
            raise CannotJudge(
                "short_history", f"A test needs {MIN_HISTORY_DAYS} days of sales before the start."
            )
        needed = max(MIN_DONORS, DONORS_PER_STORE * len(pilot))
        if len(donors) < needed:
            raise CannotJudge("too_few_donors", f"A test needs {needed} other stores, and has {len(donors)}.")
        pool = np.concatenate([donors, comparison.pilot])
        key = (pilot.tobytes(), pool.tobytes(), by_size, trusted)
        if key not in self._strata:
            self._strata[key] = self._strata_like(pilot, pool, by_size, trusted)
        return self._strata[key]

    @cached_property
    def size_bins(self) -> Ints:
        """Each store's fifth of the chain by recent turnover, from 0 (smallest); -1 without recent sales."""
        recent = self.values("turnover")[:, self.recent]
        size = divide(np.nansum(recent, axis=1), self.is_open[:, self.recent].sum(axis=1))
        trading = np.flatnonzero(~np.isnan(size))
        bins = np.full(len(size), -1)
        bins[trading] = np.searchsorted(np.sort(size[trading]), size[trading]) * SIZE_BINS // len(trading)
        return bins

    def attribute(self, name: str) -> NDArray[np.str_]:
        """Return a column of the stores table. Without one, `size` is the fifth by turnover, 1 to 5."""
        if name in self.panel.attributes:
            return self.panel.attributes[name]
        if name == "size":
            return (self.size_bins + 1).astype(str)
        known = ", ".join(sorted({"size", *self.panel.attributes}))
        raise CannotJudge("unknown_attribute", f"Stores have no '{name}'. They have: {known}.")

    def _strata_like(self, pilot: Ints, pool: Ints, by_size: bool, trusted: bool) -> Strata:
        """Follow the selection, and also any attribute of which it would seldom give the pilot's mix."""

        def first_usable(*selections: tuple[str, ...]) -> tuple[tuple[str, ...], Strata]:
            for attributes in selections:
                codes = self._stratum_codes(attributes)
                if by_size:
                    codes = codes * (SIZE_BINS + 1) + self.size_bins + 1
                if (strata := Strata(codes[pilot], codes[pool])).distinct_groups() > MIN_PLACEBOS:
                    return attributes, strata
            alike = " and ".join(selections[-1]) or "any way"
            raise CannotJudge("too_few_placebos", f"Too few other stores are like the pilot's in {alike}.")

        selection, strata = first_usable(*self._selections(pilot))
        if trusted:
            return strata
        groups, p_values = pool[strata.draw(DRAWS, np.random.default_rng(3))], {}
        for name in sorted({"size", *self.panel.attributes} - set(selection)):
            levels = self._stratum_codes((name,))
            # Levels of a few stores each, such as addresses, leave nothing to draw from.
            if len(np.unique(levels[pool])) * (DONORS_PER_STORE + 1) <= len(pool):
                p_values[name] = crowding_p_value(levels[pilot], levels[groups], levels[pool], strata)
        unusual, plain = (
            tuple(name for name, p in p_values.items() if p <= level) for level in (UNUSUAL, PLAINLY_UNUSUAL)
        )
        return first_usable(selection + unusual, selection + plain)[1]._replace(crowded=plain)

    def _selections(self, pilot: Ints) -> list[tuple[str, ...]]:
        """Return the recorded selection, or else guesses from the finest to the coarsest safe one."""
        if self.design.selection is not None:
            return [self.design.selection]
        finest = tuple(name for name in ("region", "format") if name in self.panel.attributes)
        if "region" in finest and len(set(self.attribute("region")[pilot])) < len(pilot):
            return [finest, ("region",)]
        return [finest, finest[:1], ()]

    def _stratum_codes(self, attributes: tuple[str, ...]) -> Ints:
        codes = np.zeros(len(self.is_open), dtype=np.int64)
        for name in attributes:
            levels, level = np.unique(self.attribute(name), return_inverse=True)
            codes = np.unique(codes * len(levels) + level, return_inverse=True)[1]
        return codes

    def _has_baseline(self, series: str) -> Flags:
        """Mark stores with a recent mean well above zero: a lift on a total near zero means nothing."""
        if series not in self.panel.series:
            raise CannotJudge("no_data", f"The sales have no {series}.")
        matched = last_days(MATCHING_DAYS, self.history, self.panel.periods_per_week)
        values = self.values(series)[:, matched]
        is_reported = 2 * (~np.isnan(values)).sum(axis=1) >= self.is_open[:, matched].sum(axis=1)
        return is_reported & (np.nansum(values, axis=1) > 0.2 * np.nansum(np.abs(values), axis=1))

    def _series(self, name: str, donors: Ints, pilot: Ints) -> Series:
        """Keep the last two series, so that average check reuses the fits of turnover and traffic."""
        rows = np.concatenate([donors, pilot])
        key = (name, rows.tobytes())
        if key not in self._last_series:
            window = fill_window(
                self.values(name)[rows], len(donors), self.history, self.panel.periods_per_week
            )
            self._last_series = dict([*self._last_series.items(), (key, Series(window))][-2:])
        return self._last_series[key]
