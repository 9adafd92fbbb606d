"""Comparing arms within each period of constant weights, so that a changing split invents no lift."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from stats_py.arrays import Flags, Floats, Ints
from stats_py.cuped import Adjusted
from stats_py.groups import count_groups, group_sum
from stats_py.means import MeanComparison, df_term, guard_variances
from stats_py.missing import divide, only, quietly, take


@dataclass(frozen=True)
class Layout:
    """Cells (an arm in one period) within arms within groups (the arms that are compared)."""

    arm: Ints
    """Per cell."""
    period: Ints
    """Per cell."""
    group: Ints
    """Per arm."""
    control: Ints
    """Per arm: its group's control arm, or -1."""

    @property
    def is_control(self) -> Flags:
        return self.control == np.arange(len(self.control))

    def control_cells(self) -> Ints:
        """Return, for each treatment cell, the control's cell of the same period, or -1."""
        periods = count_groups(self.period)
        cell_key, wanted = self.arm * periods + self.period, self.control[self.arm] * periods + self.period
        order = np.argsort(cell_key)
        found = order[np.minimum(np.searchsorted(cell_key, wanted, sorter=order), len(order) - 1)]
        return np.where((cell_key[found] == wanted) & (wanted != cell_key), found, -1)

    def per_arm(self, values: Floats | Flags) -> Floats:
        return group_sum(values, self.arm, len(self.group))


class Stratified(NamedTuple):
    """One row per arm."""

    test: MeanComparison
    """Against the control, with the variance guard; NaN for the control itself."""
    unguarded: MeanComparison
    mean: Floats
    """On the control's mix of periods, so that any two arms of a group can be compared."""
    variance: Floats
    effective_units: Floats
    """The size of an even split that would be as informative."""
    skipped_units: Floats
    """The arm's units in periods that could not be compared."""


@quietly
def stratify(cells: Adjusted, units: Floats, layout: Layout) -> Stratified:
    """Average each arm and its control over periods, weighted by n_t n_c / (n_t + n_c)."""
    partner = layout.control_cells()
    control_mean, control_variance = take(cells.mean, partner), take(cells.variance, partner)
    control_units = take(units, partner)

    has_means = np.isfinite(cells.mean + control_mean) & (units * control_units > 0)
    has_variances = has_means & np.isfinite(cells.variance + control_variance)
    # Cells of one unit give an estimate but no test: they count only where there is nothing else.
    is_used = np.where(layout.per_arm(has_variances)[layout.arm] > 0, has_variances, has_means)
    information = np.where(is_used, units * control_units / (units + control_units), 0)
    lent = group_sum(information[is_used], partner[is_used], len(units))
    information = np.where(layout.is_control[layout.arm], lent, information)
    total = layout.per_arm(information)
    weight = information / total[layout.arm]

    def average(values: Floats, power: int = 1) -> Floats:
        return only(total > 0, layout.per_arm(np.where(information > 0, weight**power * values, 0)))

    mean, variance = average(cells.mean), average(cells.variance, 2)
    baseline, baseline_variance = average(control_mean), average(control_variance, 2)
    spread = average(df_term(cells.variance, units) + df_term(control_variance, control_units), 4)
    df = divide((variance + baseline_variance) ** 2, spread)
    unguarded = MeanComparison(
        mean, variance, baseline, baseline_variance, df, average(cells.shared_variance, 2)
    )
    guarded, guarded_control = guard_variances(cells.variance, units, control_variance, control_units)

    # An arm that met the control in few periods also bears the control's error in those periods.
    borne = np.fmax(baseline_variance - take(variance, layout.control), 0)
    return Stratified(
        replace(
            unguarded, treatment_variance=average(guarded, 2), control_variance=average(guarded_control, 2)
        ),
        unguarded,
        np.where(layout.is_control, mean, mean + (take(mean, layout.control) - baseline)),
        variance + borne,
        4 * total,
        np.where(total > 0, layout.per_arm(units * (information == 0)), 0),
    )
