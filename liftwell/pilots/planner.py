"""What `liftwell pilot plan` and `liftwell pilot validate` do."""

import csv
import re
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import yaml

from liftwell.definitions.base import validate
from liftwell.definitions.pilots import Pilot
from liftwell.errors import InputError
from liftwell.feeds.names import snake_case
from liftwell.pilots import display
from liftwell.pilots.chain import Chain
from liftwell.pilots.frozen import frozen_path, read_frozen
from liftwell.pilots.protocol import design_of, load_pilot, named_pilots, validate_and_freeze
from liftwell.pilots.warehouse import current_chain
from liftwell.terminal import say
from liftwell.workspace import Workspace, load_workspace
from stats_py.pilots.panel import Design, Panel
from stats_py.pilots.planning import (
    ERROR_RATES,
    Option,
    effect_error_table,
    propose_stores,
    proposed_selection,
    smallest_design,
)
from stats_py.pilots.trial import Trial

STORE_COUNTS = (2, 5, 10, 20, 40, 80)
DURATIONS = (2, 4, 8)


@dataclass(frozen=True)
class Request:
    """The command's options, as typed. `settings` go into the pilot's definition."""

    store_counts: list[int]
    durations: list[int]
    beta: float
    where: list[str]
    start: date | None
    stores: list[str]
    selection: list[str]
    settings: dict[str, Any]


def plan_pilot(root: Path, request: Request, name: str | None, out: Path | None) -> None:
    workspace, where = load_workspace(root), _constraints(request.where)
    path = _new_definition(workspace, name) if name is not None else None
    if request.stores and (request.store_counts or where):
        raise InputError("--store names the stores, so it goes with neither --stores nor --where")
    if request.selection and not request.stores:
        raise InputError("--selection describes your own stores; name them with --store")
    durations = sorted(set(request.durations or DURATIONS))
    with current_chain(workspace) as chain:
        draft = _draft(request, request.start or chain.calendar.stop, durations[-1], where)
        design = design_of(draft, list(workspace.pilots.values()), chain.calendar.step_days)
        design = design if request.stores else replace(design, stores=())
        panel = chain.panel(design, draft.category)
        options = _options(panel, design, request, durations, where)
        at_rates = [
            option for option in options if (option.alpha, option.beta) == (draft.alpha, request.beta)
        ]
        display.print_budgets(at_rates, draft.primary)
        if out:
            _write_table(out, options)
        chosen = _choose(at_rates, draft.effect, must=path is not None)
        if chosen is None:
            return
        display.print_error_rates(chosen, options)
        end = draft.start + timedelta(weeks=chosen.weeks)
        stores = design.stores or propose_stores(Trial(panel, replace(design, end=end)), chosen.stores, where)
        say(f"Stores: {', '.join(stores)}")
        if name and path:
            pilot = draft.model_copy(update={"end": end, "stores": stores})
            path.parent.mkdir(exist_ok=True)
            text = yaml.safe_dump(
                pilot.model_dump(exclude_defaults=True), sort_keys=False, default_flow_style=None
            )
            path.write_text(text, encoding="utf-8")
            say(f"Wrote {path}")
            _validate(load_workspace(root), chain, name)


def validate_pilot(root: Path, name: str, again: bool) -> None:
    workspace = load_workspace(root)
    named_pilots(workspace, name)
    frozen = read_frozen(workspace.root, name)
    if frozen and frozen.pilot == workspace.pilots[name] and not again:
        display.print_validation(frozen.validation, frozen_path(root, name))
        return
    with current_chain(workspace) as chain:
        _validate(workspace, chain, name)


def _validate(workspace: Workspace, chain: Chain, name: str) -> None:
    frozen = validate_and_freeze(workspace, name, *load_pilot(workspace, chain, name))
    display.print_validation(frozen.validation, frozen_path(workspace.root, name))


def _new_definition(workspace: Workspace, name: str) -> Path:
    if not re.fullmatch(r"[^\W_][\w-]*", name):
        raise InputError(f"--name: use letters, digits, _ and -, not '{name}'")
    if name.casefold() in map(str.casefold, workspace.pilots):
        raise InputError(f"--name: there is a pilot '{name}' already")
    return workspace.root / "pilots" / f"{name}.yml"


def _constraints(typed: list[str]) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for constraint in typed:
        attribute, _, values = constraint.partition("=")
        if not values:
            raise InputError(f"--where: write it like region=north,east, not '{constraint}'")
        where.setdefault(snake_case(attribute), []).extend(_split([values]))
    return where


def _split(lists: list[str]) -> list[str]:
    return [item.strip() for typed in lists for item in typed.split(",")]


def _draft(request: Request, start: date, weeks: int, where: dict[str, list[str]]) -> Pilot:
    """Return the longest pilot under consideration. Stores that are yet to be proposed have a stand-in."""
    selection = (_split(request.selection) or None) if request.stores else list(proposed_selection(where))
    span = {"start": start, "end": start + timedelta(weeks=weeks)}
    settings = request.settings | span | {"stores": _split(request.stores) or ["any"], "selection": selection}
    return validate(settings, Pilot, source="liftwell pilot plan")


def _options(
    panel: Panel, design: Design, request: Request, durations: list[int], where: dict[str, list[str]]
) -> list[Option]:
    counts = sorted(set(request.store_counts or STORE_COUNTS))
    if design.stores:
        counts = [len(Trial(panel, design).compare_pilot(panel.metric(design.primary)).pilot)]
    rates = sorted({*ERROR_RATES, design.alpha, request.beta})
    options = effect_error_table(panel, design, counts, durations, where, rates)
    if any((option.alpha, option.beta) == (design.alpha, request.beta) for option in options):
        return options
    raise InputError(
        "No such design can be tried on these sales. That takes 8 weeks of history plus the pilot's length, "
        "20 other stores, three others like each pilot store, and enough such groups for this alpha."
    )


def _choose(options: list[Option], effect: float | None, must: bool) -> Option | None:
    if effect is None:
        if len(options) > 1 and must:
            raise InputError("--name needs one design: give --effect, or one --stores and one --weeks")
        return options[0] if len(options) == 1 else None
    if chosen := smallest_design(options, effect):
        return chosen
    best = min(option.detectable_lift for option in options)
    raise InputError(f"None of these detects {effect:.2%}; the best detects {best:.2%}. Try more --stores")


def _write_table(path: Path, options: list[Option]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, asdict(options[0]))
        writer.writeheader()
        writer.writerows(map(asdict, options))
