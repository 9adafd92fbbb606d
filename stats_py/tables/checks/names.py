"""Checks that the definitions and the feeds spell names alike. A row under another spelling counts for nothing."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from stats_py.tables.checks import Finding, unchecked
from stats_py.tables.checks.feed import Facts
from stats_py.tables.columns import rows_by_key, texts
from stats_py.tables.comparisons import Design

MAX_MISSPELT = 0.01
"""Of the rows that are spelled as declared."""
_RESPELL = "Spell it one way in experiments/ and in the feed."


class EventFilter(NamedTuple):
    wanted: tuple[str, ...]
    """The event names that a metric asks for."""
    mentioned: tuple[str, ...]
    """All text in its SQL. A spelling that it mentions is not left out by mistake."""


@dataclass(frozen=True)
class Names:
    feeds: pa.Table
    """`feed_names`."""
    filters: Mapping[str, EventFilter]
    """By metric."""
    triggers: Mapping[str, str]
    """By experiment."""


class _Tally:
    """The rows of each value of one column, by day."""

    def __init__(self, feeds: pa.Table, column: str) -> None:
        self._rows, self._column = feeds.filter(pc.field(column).is_valid()), column
        self.names = set(self._rows[column].unique().to_pylist())
        self._spellings = defaultdict(list)
        for name in sorted(self.names):
            self._spellings[_folded(name)].append(name)

    def _of(self, name: str) -> pa.Table:
        return self._rows.filter(pc.equal(self._rows[self._column], name))

    def misspelling(self, name: str, known: Collection[str], first: date, last: date) -> str | None:
        """Describe another spelling of `name` that is common between two dates, if there is one."""

        def count(spelling: str) -> int:
            rows = self._of(spelling).filter((pc.field("day") >= first) & (pc.field("day") <= last))
            return rows["row_count"].to_numpy().sum().item()

        for other in self._spellings.get(_folded(name), ()):
            if other != name and other not in known and (rows := count(other)) > MAX_MISSPELT * count(name):
                return f"{name!r} is spelled {other!r} in {rows:,} rows, which do not count"
        return None


def check_exposure_names(experiments: pa.Table, design: Design, names: Names) -> Iterator[Finding]:
    exposures = names.feeds.filter(pc.field("experiment").is_valid())
    tally, each = _Tally(exposures, "experiment"), experiments.to_pylist()
    declared = {facts["experiment"] for facts in each if facts["is_declared"]}
    last_exposure = pc.max(exposures["day"]).as_py() or date.min
    variants = texts(design.variants, "variant")
    for facts, own, planned in zip(
        each,
        rows_by_key(experiments, exposures, ["experiment"]),
        rows_by_key(experiments, design.variants, ["experiment"]),
        strict=True,
    ):
        name, rows, known = facts["experiment"], exposures.take(own), set(variants[planned])
        dates = facts["start_date"], facts["end_date"] - timedelta(1) if facts["end_date"] else date.max
        served = _Tally(rows, "variant")
        misspelt = (served.misspelling(variant, known, *dates) for variant in sorted(known))
        if fault := tally.misspelling(name, declared, *dates):
            yield Finding(
                False, f"The experiment {fault}. {_RESPELL}", "misspelt_experiment", withholds="all"
            )
        elif fault := next(filter(None, misspelt), None):
            yield Finding(False, f"The variant {fault}. {_RESPELL}", "misspelt_variant", withholds="all")
        elif facts["visitors"]:
            yield Finding(True, "The feed spells the experiment and its variants as declared.")
        elif last_exposure < facts["start_date"] and not rows.num_rows:
            yield unchecked("no_units", "The exposures end before the experiment starts.")
        elif rows.num_rows:
            yield Finding(False, _all_left_out(rows), "all_left_out")
        else:
            detail = f"No exposure names the experiment {name!r}.{_nearest(name, tally.names - declared)}"
            yield Finding(False, detail, "no_exposures")


def check_event_names(experiments: pa.Table, design: Design, names: Names) -> Iterator[Finding]:
    tally = _Tally(names.feeds, "event_name")
    metrics, roles = texts(design.metrics, "metric"), texts(design.metrics, "role")

    @cache
    def absence(reader: str, wanted: Sequence[str]) -> Finding | None:
        if not wanted or tally.names.intersection(wanted):
            return None
        detail = f"No event is named {wanted[0]!r}, which {reader} reads.{_nearest(wanted[0], tally.names)}"
        return Finding(False, detail, "unknown_event")

    def faults(facts: Facts, reader: str, events: EventFilter, decides: bool) -> Iterator[Finding | None]:
        dates = facts["start_date"], facts["last_date"] or date.max
        for name in events.wanted:
            if fault := tally.misspelling(name, events.mentioned, *dates):
                advice = " Compare `lower(event_name)` there." if decides else ""
                detail = f"The event {fault} in {reader}.{advice}"
                yield Finding(False, detail, "misspelt_event", withholds="all" if decides else None)
        yield absence(reader, events.wanted)

    for facts, own in zip(
        experiments.to_pylist(), rows_by_key(experiments, design.metrics, ["experiment"]), strict=True
    ):
        found: list[Finding | None] = []
        if trigger := names.triggers.get(facts["experiment"]):
            found += faults(facts, "the trigger", EventFilter((trigger,), ()), decides=False)
        for metric, role in sorted(zip(metrics[own], roles[own], strict=True), key=_listed_first):
            if events := names.filters.get(metric):
                found += faults(facts, f"the metric {metric}", events, role in ("primary", "guardrail"))
        yield _gravest([finding for finding in found if finding])


def _listed_first(metric_and_role: tuple[str, str]) -> tuple[bool, str]:
    metric, role = metric_and_role
    return role == "other", metric


def _gravest(findings: Sequence[Finding]) -> Finding:
    if not findings:
        return Finding(True, "The feeds hold the events that the metrics name, spelled alike.")
    gravest = min(findings, key=lambda finding: finding.withholds is None)
    others = [finding.detail for finding in findings if finding is not gravest]
    more = f" And {len(others) - 2:,} more." if len(others) > 2 else ""
    return gravest._replace(detail=" ".join([gravest.detail, *others[:2]]) + more)


def _all_left_out(rows: pa.Table) -> str:
    days = pc.min_max(rows["day"]).as_py()
    variants = ", ".join(map(repr, sorted(rows["variant"].drop_null().unique().to_pylist())[:5]))
    return (
        f"Every exposure is left out, and `exclusions` says why. They run from {days['min']} to {days['max']}, "
        f"with the variants {variants or 'missing'}."
    )


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _nearest(name: str, names: Iterable[str]) -> str:
    by_folded = {_folded(other): other for other in sorted(names)}
    nearest = difflib.get_close_matches(_folded(name), by_folded, n=1)
    return f" The nearest is {by_folded[nearest[0]]!r}." if nearest else ""
