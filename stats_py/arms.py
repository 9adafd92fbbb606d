"""The one path from moments to estimates: for whole experiments, days, segments and cells alike."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stats_py import cuped
from stats_py.arrays import Flags, Floats
from stats_py.comparison import Comparison, MixedComparison, relative_lift
from stats_py.groups import combine_groups, count_groups, group_argmax, group_sum, group_total
from stats_py.means import MeanComparison, welch
from stats_py.missing import divide, only, take
from stats_py.moments import Moments, W
from stats_py.periods import Layout, Stratified, stratify
from stats_py.proportions import ProportionComparison

MIN_UNITS = 100
MIN_NONZERO = 10
MIN_CLUSTERS = 10
FEW_CLUSTERS = 30


@dataclass(frozen=True)
class Arms:
    """Every arm's estimate and its comparison with the control. The flags and all results are per arm."""

    cells: Moments
    layout: Layout
    wants_cuped: Flags
    is_clustered: Flags
    may_be_proportion: Flags

    @cached_property
    def totals(self) -> Moments:
        """Each arm's cells, pooled over periods."""
        return self.cells.merge(self.layout.arm, len(self.layout.group))

    @cached_property
    def mean(self) -> Floats:
        return self.totals.ratio

    @property
    def adjusted_mean(self) -> Floats:
        return np.where(self._stands_alone, self.mean, self.stratified.mean)

    @property
    def adjusted_variance(self) -> Floats:
        return np.where(self._stands_alone, self._variance, self.stratified.variance)

    @property
    def difference(self) -> Floats:
        return self.stratified.test.treatment - self.stratified.test.control

    @property
    def lift(self) -> Floats:
        # CUPED moves a control mean of exactly 0 to a tiny one, of which no share means anything.
        test = self.stratified.test
        return only(self.of_control(self.mean) != 0, relative_lift(test.treatment, test.control))

    @cached_property
    def stratified(self) -> Stratified:
        return stratify(self._adjusted, self.cells.units, self.layout)

    @cached_property
    def is_proportion(self) -> Flags:
        return self.may_be_proportion & ~self.is_clustered & ~self._in_any_arm(~self.totals.is_binary)

    @cached_property
    def proportions(self) -> ProportionComparison:
        successes, units = self.totals.nonzero_units, self.totals.units
        return ProportionComparison(successes, units, self.of_control(successes), self.of_control(units))

    @cached_property
    def welch(self) -> MeanComparison:
        arm = self.mean, self._variance, self.totals.units
        return welch(*arm, *map(self.of_control, arm))

    @property
    def classic_test(self) -> MixedComparison:
        """The textbook test: periods pooled, no CUPED, no variance guard."""
        can = self._have_two_units & (self.welch.standard_error >= 0)
        is_score = can & self.is_proportion & np.isfinite(self.proportions.z)
        return MixedComparison(
            [(is_score, self.proportions), (can & (self.welch.standard_error > 0), self.welch)]
        )

    @cached_property
    def tests(self) -> list[tuple[Flags, Comparison]]:
        """The tests that decide, with the rows that each can serve: the score test for a plain proportion."""
        is_plain = self.is_proportion & ~self.uses_cuped & ~self.has_periods & self._have_two_units
        test = self.stratified.test
        return [
            (is_plain & np.isfinite(self.proportions.z), self.proportions),
            (test.standard_error > 0, test),
        ]

    @property
    def uses_cuped(self) -> Flags:
        return np.isfinite(self._adjusted.slope)[self.layout.group]

    @cached_property
    def has_periods(self) -> Flags:
        group = self.layout.group[self.layout.arm]
        first_cells = np.unique(combine_groups(group, self.layout.period), return_index=True)[1]
        return (np.bincount(group[first_cells], minlength=count_groups(self.layout.group)) > 1)[
            self.layout.group
        ]

    @cached_property
    def own_faults(self) -> dict[str, Flags]:
        """Why an arm has no mean, or no standard error."""
        totals = self.totals
        return {
            "no_units": totals.visitors == 0,
            "no_responses": (totals.visitors > 0) & (totals.units == 0),
            "non_finite_input": ~totals.is_finite,
            "zero_denominator": (totals.units > 0) & (totals.mean[:, W] == 0),
            "too_few_units": totals.units == 1,
        }

    @cached_property
    def faults(self) -> dict[str, Flags]:
        """Why a row has no test, gravest first. A control's fault is also its treatments'."""
        own, is_treatment = self.own_faults, ~self.layout.is_control
        faults = {
            "no_units": own["no_units"],
            "no_control": is_treatment & ~(self.of_control(self.totals.visitors) > 0),
            **{name: own[name] | take(own[name], self.layout.control, False) for name in list(own)[1:]},
        }
        is_untested = is_treatment & ~np.any([*faults.values(), *(rows for rows, _ in self.tests)], axis=0)
        is_constant = self.stratified.test.standard_error == 0
        return faults | {
            "no_overlapping_period": is_untested & ~is_constant,
            "zero_variance": is_untested & is_constant,
        }

    @cached_property
    def shortfalls(self) -> dict[str, Flags]:
        """Why a test that can be computed is not yet to be trusted: its error rate is asymptotic."""
        totals = self.totals
        fewest = self._fewest_compared
        size = np.where(
            self.is_clustered, np.minimum(totals.visitors, self.of_control(totals.visitors)), fewest
        )
        nonzero_rate = divide(
            totals.nonzero_units + self.of_control(totals.nonzero_units),
            totals.units + self.of_control(totals.units),
        )
        return {
            "too_few_clusters": self.is_clustered & (fewest < MIN_CLUSTERS),
            "too_early": (size < MIN_UNITS) | (nonzero_rate * fewest < MIN_NONZERO),
        }

    @property
    def is_testable(self) -> Flags:
        return ~np.any([self.layout.is_control, *self.faults.values(), *self.shortfalls.values()], axis=0)

    @property
    def notes(self) -> dict[str, Flags]:
        return {
            "too_few_for_cuped": self.wants_cuped & ~self._is_large_enough_for_cuped,
            "no_pre_period": self.wants_cuped & self._is_large_enough_for_cuped & ~self.uses_cuped,
            "few_clusters": self.is_clustered & (self._fewest_compared < FEW_CLUSTERS),
            "periods_skipped": self.stratified.skipped_units > 0,
        }

    @property
    def response_rates(self) -> ProportionComparison:
        """The shares of visitors who are analysed, which differ from 1 only for a metric of first values."""
        units, visitors = self.totals.units, self.totals.visitors
        return ProportionComparison(units, visitors, self.of_control(units), self.of_control(visitors))

    def of_control(self, values: Floats) -> Floats:
        """Return the control's value on each treatment's row, and NaN on the control's own."""
        return only(~self.layout.is_control, take(values, self.layout.control))

    def against_largest(self) -> "Arms":
        """Return the same arms with each group's largest as its control."""
        control = group_argmax(self.totals.units, self.layout.group)[self.layout.group]
        return replace(self, layout=replace(self.layout, control=control))

    @cached_property
    def _adjusted(self) -> cuped.Adjusted:
        group = self.layout.group
        is_wanted = group_sum(self.wants_cuped & self._is_large_enough_for_cuped, group) > 0
        return cuped.adjust(self.cells, group[self.layout.arm], self.layout.period, is_wanted)

    @cached_property
    def _is_large_enough_for_cuped(self) -> Flags:
        return group_total(self.totals.units >= cuped.MIN_UNITS, self.layout.group) >= 2

    @cached_property
    def _variance(self) -> Floats:
        return self.totals.ratio_variance

    @cached_property
    def _fewest_compared(self) -> Floats:
        """The smaller arm's units, within the periods in which the two are compared."""
        units = self.cells.units
        control_units = take(units, self.layout.control_cells(), 0.0)
        overlaps = (units > 1) & (control_units > 1)
        fewest = np.minimum(
            self.layout.per_arm(units * overlaps), self.layout.per_arm(control_units * overlaps)
        )
        return only(~self.layout.is_control, fewest)

    @property
    def _have_two_units(self) -> Flags:
        return np.minimum(self.totals.units, self.of_control(self.totals.units)) > 1

    @property
    def _stands_alone(self) -> Flags:
        """Arms that met no other, where the plain mean is all there is and no drift can confuse it."""
        return np.isnan(self.stratified.mean) & (self.layout.is_control | ~self.has_periods)

    def _in_any_arm(self, condition: Flags) -> Flags:
        return group_total(condition, self.layout.group) > 0
