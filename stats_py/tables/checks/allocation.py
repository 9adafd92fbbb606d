"""Checks that units reached the variants as planned."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import special

from stats_py import sample_ratio
from stats_py.alarms import ALARM
from stats_py.arrays import Floats, Ints
from stats_py.tables.checks import Finding, tested, unchecked
from stats_py.tables.columns import Dates, dates, floats, group_ids, ints, rows_by_key, texts

MIN_EXPECTED_UNITS = 10
NO_PLAN = unchecked("no_planned_split", "No split was declared to compare with.")
NO_UNITS = unchecked("no_units", "Nobody has been exposed yet.")


@dataclass(frozen=True)
class Allocation:
    """One experiment's plan and enrolment."""

    variants: list[str]
    shares: Floats
    """By period and variant; NaN when no split was declared."""
    days: Dates
    by_day: Floats
    """New units by day, period and variant."""
    segments: list[str]
    by_segment: Floats

    @property
    def units(self) -> Floats:
        return self.by_day.sum(axis=0)

    @property
    def expected(self) -> Floats:
        return self.units.sum(axis=1) @ self.shares

    @property
    def obstacle(self) -> Finding | None:
        if not self.by_day.any():
            return NO_UNITS
        return NO_PLAN if np.isnan(self.shares).any() else None

    def furthest_off(self, units: Floats) -> str:
        """Describe the variant whose units, given by period, are least like the plan."""
        observed, expected = units.sum(axis=0), units.sum(axis=1) @ self.shares
        worst = np.argmax((observed - expected) ** 2 / np.maximum(expected, 1e-9))
        name = self.variants[worst]
        return f"{name} has {observed[worst]:,.0f} units where {expected[worst]:,.0f} are expected"


def read_allocations(experiments: pa.Table, variants: pa.Table, enrolment: pa.Table) -> Iterator[Allocation]:
    """Yield the allocation of each row of `experiments`."""
    planned = variants.sort_by([("position", "ascending"), ("variant", "ascending")])
    plan_names, plan_period, weight = (
        texts(planned, "variant"),
        ints(planned, "period"),
        floats(planned, "weight"),
    )
    names, period, units = texts(enrolment, "variant"), ints(enrolment, "period"), floats(enrolment, "units")
    date, dimension, segment = (
        dates(enrolment, "date"),
        texts(enrolment, "dimension"),
        texts(enrolment, "segment"),
    )
    slice_id = group_ids(enrolment, ["date", "dimension", "segment"])

    def count(rows: Ints, position: dict[str, int], periods: int) -> tuple[Ints, Floats]:
        rows = rows[np.array([name in position for name in names[rows]], dtype=bool)]
        _, first, slices = np.unique(slice_id[rows], return_index=True, return_inverse=True)
        counts = np.zeros((len(first), periods, len(position)))
        arm = np.array([position[name] for name in names[rows]], dtype=int)
        np.add.at(counts, (slices, period[rows], arm), units[rows])
        return rows[first], counts

    for plan, rows in zip(
        rows_by_key(experiments, planned, ["experiment"]),
        rows_by_key(experiments, enrolment, ["experiment"]),
        strict=True,
    ):
        position = {name: i for i, name in enumerate(dict.fromkeys(plan_names[plan]))}
        periods = 1 + max(plan_period[plan].max(initial=0), period[rows].max(initial=0))
        shares = np.zeros((periods, len(position)))
        shares[plan_period[plan], [position[name] for name in plan_names[plan]]] = weight[plan]
        days, by_day = count(rows[~np.isnat(date[rows])], position, periods)
        segments, by_segment = count(rows[np.isnat(date[rows])], position, periods)
        labels = [f"{dimension[row]} = {segment[row]}" for row in segments]
        yield Allocation(list(position), shares, date[days], by_day, labels, by_segment)


def check_empty_variant(allocation: Allocation) -> Finding:
    if allocation.obstacle:
        return allocation.obstacle
    is_empty = (allocation.units.sum(axis=0) == 0) & (allocation.expected >= MIN_EXPECTED_UNITS)
    if not is_empty.any():
        return Finding(True, "No planned variant is missing.")
    first = np.argmax(is_empty)
    chance = np.exp(special.xlog1py(allocation.units.sum(axis=1), -allocation.shares[:, first]).sum())
    detail = (
        f"{allocation.variants[first]} has no units where {allocation.expected[first]:,.0f} are expected."
    )
    return Finding(False, detail, "empty_variant", chance, withholds="all")


def check_sample_ratio(allocation: Allocation) -> Finding:
    if allocation.obstacle:
        return allocation.obstacle
    statistic, df = (part.sum() for part in sample_ratio.chi_squared(allocation.units, allocation.shares))
    classic_p_value = special.chdtrc(df, statistic) if df else np.nan
    return _sample_ratio(allocation)._replace(classic_p_value=classic_p_value)


def _sample_ratio(allocation: Allocation) -> Finding:
    unplanned = np.where(allocation.shares == 0, allocation.units, 0).sum(axis=0)
    if unplanned.any():
        name = allocation.variants[np.argmax(unplanned)]
        detail = f"{name} received {unplanned.max():,.0f} units while its planned share was 0."
        return Finding(False, detail, "unexpected_arm", 0, withholds="all")
    if (empty := check_empty_variant(allocation)).passed is False:
        return empty

    p_values = sample_ratio.p_from_evidence(
        sample_ratio.running_evidence(allocation.by_day, allocation.shares)
    )
    if p_values.min() >= ALARM:
        return Finding(True, "The split shows no clear departure from the plan.", p_value=p_values.min())
    alarm = int(np.argmax(p_values < ALARM))
    detail = allocation.furthest_off(allocation.units)
    daily = sample_ratio.chi_squared(allocation.by_day, allocation.shares)[0].sum(axis=1)
    if len(daily) > 1:
        detail += f". The alarm first rang on {allocation.days[alarm]}"
        detail += f"; the worst day is {allocation.days[np.argmax(daily)]}"
    if (segment := _worst_segment(allocation)) and segment[1] < ALARM:
        detail += f"; the worst segment is {allocation.segments[segment[0]]}"
    return Finding(False, f"{detail}.", "sample_ratio", p_values.min(), withholds="all")


def check_segment_ratio(allocation: Allocation) -> Finding:
    """A segment can be off while the whole is not, when the variant changes the value that is logged."""
    if allocation.obstacle:
        return allocation.obstacle
    if not (segment := _worst_segment(allocation)):
        return unchecked("no_segments", "The experiment has no segments.")
    worst, p_value = segment
    if_failed = (
        f"Where {allocation.segments[worst]}, {allocation.furthest_off(allocation.by_segment[worst])}."
    )
    return tested(
        p_value, "segment_sample_ratio", if_failed, "Every segment is split as planned.", "segments"
    )


def check_split_change(allocation: Allocation) -> Finding:
    """Looks for a day on which the split changed within a period. It needs no plan."""
    if len(allocation.days) < 2:
        return unchecked("one_day", "A change needs two days of exposures to show.")
    evidence = sample_ratio.change_evidence(allocation.by_day)
    day = allocation.days[np.argmax(evidence) + 1]
    return tested(
        sample_ratio.p_from_evidence(evidence.max()).item(),
        "undeclared_split_change",
        f"The split changed around {day}, and no change is declared for that date.",
        "The split is steady within each declared period.",
        "all",
    )


def _worst_segment(allocation: Allocation) -> tuple[int, float] | None:
    evidence = sample_ratio.log_bayes_factor(allocation.by_segment, allocation.shares).sum(axis=1)
    if not len(evidence):
        return None
    return int(np.argmax(evidence)), sample_ratio.p_from_evidence(
        evidence.max() - np.log(len(evidence))
    ).item()
