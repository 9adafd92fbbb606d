"""Taking a workspace's pilots from their definitions to their results."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa
from duckdb import DuckDBPyRelation

from liftwell.definitions.base import suggest
from liftwell.definitions.pilots import Pilot
from liftwell.errors import InputError
from liftwell.pilots.cache import JudgementCache
from liftwell.pilots.chain import Chain
from liftwell.pilots.frozen import Frozen, freeze, read_frozen
from liftwell.workspace import Workspace
from stats_py.pilots.health import Check, check
from stats_py.pilots.judge import judge, not_judged
from stats_py.pilots.panel import CannotJudge, Design, Panel
from stats_py.pilots.tables import Judged, judgements_table
from stats_py.pilots.trial import Trial
from stats_py.pilots.validation import validate


def open_chain(workspace: Workspace, *models: DuckDBPyRelation) -> Chain:
    as_of, zone = workspace.as_of, ZoneInfo(workspace.settings.timezone)
    days, categories, user_metrics, stores = models
    return Chain(
        days, categories, user_metrics, stores, as_of and as_of.replace(tzinfo=UTC).astimezone(zone).date()
    )


def judge_pilots(workspace: Workspace, chain: Chain, reuses: bool = True) -> pa.Table:
    """Return a row per pilot. One whose data is bad gets a reason, and the others are judged.

    With `reuses`, a pilot whose inputs are unchanged keeps its last judgement.
    """
    cache, empty = JudgementCache(workspace.cache / "pilots", reuses), judgements_table([])
    rows = [_row(workspace, chain, name, cache).cast(empty.schema) for name in sorted(workspace.pilots)]
    cache.forget_unused()
    return pa.concat_tables([empty, *rows])


def named_pilots(workspace: Workspace, name: str | None) -> list[str]:
    """Return the one pilot that was asked for, or all of them."""
    folder = workspace.root / "pilots"
    if not workspace.pilots:
        raise InputError(f"{folder} holds no pilot. Write one, or let `liftwell pilot plan --name` do it")
    if name is not None and name not in workspace.pilots:
        raise InputError(f"{folder} holds no pilot '{name}'. {suggest(name, workspace.pilots)}")
    return sorted(workspace.pilots) if name is None else [name]


def design_of(pilot: Pilot, others: list[Pilot], step_days: int) -> Design:
    """Stores of other pilots are no donors if those overlap this one or the history it is fitted on."""
    design = Design(**pilot.model_dump(exclude={"category"}))
    history = timedelta(days=design.fitting_days(step_days))
    overlapping = [other for other in others if other.start < pilot.end and pilot.start - other.end < history]
    return replace(design, stores_in_other_pilots=frozenset().union(*(other.stores for other in overlapping)))


def load_pilot(workspace: Workspace, chain: Chain, name: str) -> tuple[Panel, Design]:
    design = _design(workspace, chain, name)
    return chain.panel(design, workspace.pilots[name].category), design


def validate_and_freeze(workspace: Workspace, name: str, panel: Panel, design: Design) -> Frozen:
    """Choose the method from history before the start, and keep it. A choice given up late is remembered."""
    earlier = read_frozen(workspace.root, name)
    replaced = earlier.replaced if earlier else ()
    if earlier and panel.periods > panel.position(min(design.start, earlier.pilot.start)):
        replaced += (earlier.pilot,)
    frozen = Frozen(
        pilot=workspace.pilots[name], validation=validate(Trial(panel, design)), replaced=replaced
    )
    freeze(workspace.root, name, frozen)
    return frozen


def _design(workspace: Workspace, chain: Chain, name: str) -> Design:
    others = [other for other_name, other in workspace.pilots.items() if other_name != name]
    return design_of(workspace.pilots[name], others, chain.calendar.step_days)


def _row(workspace: Workspace, chain: Chain, name: str, cache: JudgementCache) -> pa.Table:
    pilot = workspace.pilots[name]
    try:
        if (row := cache.recall(_inputs(workspace, chain, name))) is not None:
            return _with_current_counts(row, list(_chain_checks(chain)))
        row = judgements_table([_judge(workspace, chain, name)])
    except CannotJudge as obstacle:
        judgement = not_judged(pilot.primary, pilot.method, obstacle)
        return judgements_table([Judged(name, pilot.start, pilot.end, pilot.alpha, judgement, None)])
    cache.keep(_inputs(workspace, chain, name), row)  # judging may have frozen its method
    return row


def _inputs(workspace: Workspace, chain: Chain, name: str) -> list[Any]:
    pilot, design = workspace.pilots[name], _design(workspace, chain, name)
    frozen = read_frozen(workspace.root, name)
    return [
        [name, pilot.model_dump_json(), frozen and frozen.model_dump_json()],
        sorted(design.stores_in_other_pilots),
        chain.fingerprint(design, pilot.category),
        [found.passed for found in _chain_checks(chain)],
    ]


def _with_current_counts(row: pa.Table, checks: list[Check]) -> pa.Table:
    """These checks count over all of the sales, so their details go on changing after a pilot has ended."""
    current = {found.check_name: asdict(found) for found in checks}
    health = [current.get(found["check_name"], found) for found in row["health"][0].as_py()]
    return row.set_column(
        row.schema.get_field_index("health"), "health", pa.array([health], row["health"].type)
    )


def _judge(workspace: Workspace, chain: Chain, name: str) -> Judged:
    pilot, frozen = workspace.pilots[name], read_frozen(workspace.root, name)
    panel, design = load_pilot(workspace, chain, name)
    if frozen is None or frozen.pilot != pilot:
        with suppress(CannotJudge):
            frozen = validate_and_freeze(workspace, name, panel, design)
    validation = frozen.validation if frozen and frozen.pilot == pilot else None
    was_changed = bool(frozen and (frozen.replaced or validation is None))
    changed = "The pilot or its method was changed after it had been frozen and launched."
    checks = [check("changed_after_launch", changed if was_changed else None), *_chain_checks(chain)]
    judgement = judge(panel, design, validation, checks)
    return Judged(name, pilot.start, pilot.end, pilot.alpha, judgement, validation)


def _chain_checks(chain: Chain) -> Iterator[Check]:
    (store_days, repeated, several), strays = chain.oddities, chain.calendar.strays
    # Several rows a day are normal where they are the rule, as with one row per till.
    added = f"{several:,} store-days have more than one total, and those were added up."
    yield check("several_totals", added if 0 < several < store_days / 2 else None)
    yield check("repeated_rows", f"{repeated:,} repeated rows were left out." if repeated else None)
    yield check(
        "stray_dates", f"{strays:,} store-days off the chain's calendar were left out." if strays else None
    )
