"""`detectable_lifts`: what past traffic could have detected, by duration and traffic share."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from stats_py import cuped, power
from stats_py.arms import MIN_NONZERO, MIN_UNITS
from stats_py.arrays import Flags, Floats
from stats_py.comparison import select_rows
from stats_py.groups import group_argmax
from stats_py.missing import Texts, divide, first_reason, is_given, only, quietly, take
from stats_py.tables.arms import METRIC_KEYS, read_arms
from stats_py.tables.columns import Columns, columns_of, dates, flags, floats, group_ids, look_up, to_table

TRAFFIC_SHARES = (1.0, 0.5, 0.25, 0.1, 0.05)


class Aim(NamedTuple):
    """The test being planned: it has an end, one primary metric, and variants of equal size."""

    lift: float | None = None
    """The size of the wanted improvement, as a fraction."""
    power: float = 0.8
    variants: int = 2


@dataclass(frozen=True)
class Traffic:
    """One row per span of past traffic and metric. Differences are signed towards improvement."""

    visitors: Floats
    units: Floats
    nonzero_units: Floats
    mean: Floats
    variance: Floats
    correlation: Floats
    alpha: Floats
    is_proportion: Flags
    in_points: Flags
    direction: Floats
    fault: Texts

    def lift_of(self, difference: Floats) -> Floats:
        return only(~self.in_points, divide(difference, np.abs(self.mean)))

    def difference_of(self, lift: float | None) -> Floats:
        return only(~self.in_points & (self.mean != 0), self.direction * np.abs(self.mean) * (lift or np.nan))

    def critical(self, aim: Aim) -> Floats:
        levels, level = np.unique(self.alpha, return_inverse=True)
        return np.array([power.planned_critical(alpha, aim.variants - 1) for alpha in levels])[level]

    @quietly
    def detectable(self, units: Floats, correlation: Floats, aim: Aim) -> Floats:
        """Return the smallest improvement that `units`, in a treatment and the control together, can find."""
        critical = self.critical(aim)
        variance = power.unit_variance(self.variance, self.variance, correlation=correlation)
        rising_rate = np.where(self.direction > 0, self.mean, 1 - self.mean)
        return self.direction * np.select(
            [self.is_proportion, self._spread_grows],
            [
                power.detectable_rate_difference(
                    units, rising_rate, critical, aim.power, correlation=correlation
                ),
                power.detectable_scaled_difference(units, self.mean, variance, critical, aim.power),
            ],
            power.detectable_difference(units, variance, critical, aim.power),
        )

    def variance_at(self, difference: Floats, correlation: Floats) -> Floats:
        """Return `power.unit_variance` with that difference; NaN for a rate outside 0 to 1."""
        rate = self.mean + difference
        treatment = np.select(
            [self.is_proportion, self._spread_grows],
            [
                only((rate >= 0) & (rate <= 1), rate * (1 - rate)),
                self.variance * divide(rate, self.mean) ** 2,
            ],
            self.variance,
        )
        return power.unit_variance(treatment, self.variance, correlation=correlation)

    @property
    def _spread_grows(self) -> Flags:
        """A lift may multiply every total. A fall is not counted on to narrow the spread."""
        return ~self.in_points & (self.mean > 0) & (self.direction > 0)


@quietly
def read_traffic(moments: pa.Table, metrics: pa.Table, spans: pa.Table) -> Traffic:
    """Return the traffic of each row of `metrics`, with all variants pooled."""
    row = np.arange(metrics.num_rows)
    keys = to_table(columns_of(metrics, METRIC_KEYS) | {"period": np.zeros_like(row)})
    arms = read_arms(moments, keys, metrics, METRIC_KEYS, arm="period").arms
    totals = arms.totals
    adjusted = cuped.adjust(totals, row, np.zeros_like(row), arms.wants_cuped)
    variance = np.where(arms.is_proportion, arms.mean * (1 - arms.mean), totals.ratio_variance * totals.units)
    has_history = flags(look_up(metrics, spans, ["experiment"]), "has_history")
    return Traffic(
        visitors=only(has_history, totals.visitors),
        units=totals.units,
        nonzero_units=totals.nonzero_units,
        mean=arms.mean,
        variance=variance,
        correlation=np.sqrt(np.clip(1 - divide(adjusted.variance, totals.ratio_variance), 0, 1)),
        alpha=floats(metrics, "alpha"),
        is_proportion=arms.is_proportion,
        in_points=flags(metrics, "in_points"),
        direction=np.where(flags(metrics, "lower_is_better"), -1.0, 1.0),
        fault=first_reason({"no_history": ~has_history, **arms.own_faults, "zero_variance": ~(variance > 0)}),
    )


def span_columns(metrics: pa.Table, spans: pa.Table) -> Columns:
    """Return what says which data a row was made from."""
    span = look_up(metrics, spans, ["experiment"])
    return {
        "metric": metrics["metric"],
        **columns_of(span, ["weeks", "audience", "data_through", "pre_period_days"]),
        **columns_of(metrics, ["window_days", "alpha"]),
        "first_date": span["start_date"],
        "last_date": dates(span, "end_date") - 1,
        "days_to_verdict": 7 * floats(span, "weeks") + floats(span, "days_after_end"),
    }


def detectable_lifts(moments: pa.Table, metrics: pa.Table, spans: pa.Table, aim: Aim) -> pa.Table:
    """Return one row per metric, number of weeks, traffic share and use of CUPED."""
    grid = np.meshgrid(np.arange(metrics.num_rows), TRAFFIC_SHARES, [True, False], indexing="ij")
    row, share, uses_cuped = (axis.ravel() for axis in grid)
    traffic = select_rows(read_traffic(moments, metrics, spans), row)
    keys = to_table(span_columns(metrics.take(row), spans) | {"traffic_share": share, "cuped": uses_cuped})

    arm_share = share / aim.variants
    is_too_small = (traffic.units * arm_share < MIN_UNITS) | (traffic.nonzero_units * arm_share < MIN_NONZERO)
    units = only(~is_given(traffic.fault) & ~is_too_small, 2 * traffic.units * arm_share)
    correlation = np.where(uses_cuped, traffic.correlation, 0)
    difference = traffic.detectable(units, correlation, aim)
    lift = traffic.lift_of(difference)

    wanted = traffic.difference_of(aim.lift)
    variance, critical = traffic.variance_at(wanted, correlation), traffic.critical(aim)
    needed = power.required_units(wanted, variance, critical, aim.power)
    series, weeks = group_ids(keys, ["metric", "traffic_share", "cuped"]), floats(keys, "weeks")
    weeks_needed = take(weeks, group_argmax(only(units >= needed, -weeks), series))[series]
    reasons = {
        "too_early": is_too_small,
        "not_reachable": np.isnan(difference),
        "in_points": traffic.in_points,
        "zero_control_mean": np.isnan(lift),
    }
    return to_table(
        {
            **columns_of(keys),
            "variants": np.full(len(row), aim.variants),
            "power": np.full(len(row), aim.power),
            "visitors": np.floor(traffic.visitors * share),
            "mean": traffic.mean,
            "standard_deviation": np.sqrt(traffic.variance),
            "correlation": traffic.correlation,
            "detectable_difference": difference,
            "detectable_lift": lift,
            "wanted_lift": traffic.direction * (aim.lift or np.nan),
            "power_at_wanted_lift": power.power_at(units, wanted, variance, critical),
            "visitors_needed": np.ceil(needed * aim.variants / 2 * divide(traffic.visitors, traffic.units)),
            "weeks_needed": weeks_needed,
            "reason": np.where(is_given(traffic.fault), traffic.fault, first_reason(reasons)),
        }
    )
