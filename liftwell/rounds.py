"""`liftwell design`: the cells that a multivariate test should try next."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa

from liftwell.definitions.base import suggest
from liftwell.definitions.design import Design
from liftwell.errors import InputError
from liftwell.results import query_results
from liftwell.stored import Stored, read_stored, write_stored
from liftwell.workspace import Workspace
from stats_py.multivariate.design import fractional_design, next_round
from stats_py.multivariate.space import Space
from stats_py.tables.cell_results import MISFIT_P_VALUE
from stats_py.tables.columns import ints
from stats_py.tables.grids import Grid, cell_key

_SHOWN_CELLS = 12


class Round(Stored):
    """Cells to serve in equal shares. In a round chosen from results, the first is the predicted best."""

    experiment: str
    round: int
    combinations: int
    basis: str
    cells: list[dict[str, str]]


def propose_round(workspace: Workspace, name: str, cell_count: int | None) -> Round:
    """Return a fractional design until the results can estimate every effect, and then their best cells."""
    block = _design_block(workspace, name)
    levels = {factor: block.levels[factor] for factor in workspace.experiments[name].factor_names}
    space = Space(tuple(map(len, levels.values())))
    grid = _results_so_far(workspace, name, levels)
    number = 1 if grid is None else int(ints(grid.rounds, "period").max()) + 1
    random = np.random.default_rng(number)

    if grid is None or (gap := _gap(grid, levels)):
        count = cell_count or 2 * space.parameter_count
        if count < space.parameter_count:
            raise InputError(
                f"--cells: {count} cells cannot estimate {name}'s effects; give {space.parameter_count} or more"
            )
        chosen = fractional_design(space, count, random)
        cells = [
            [names[level] for names, level in zip(levels.values(), cell, strict=True)] for cell in chosen
        ]
        basis = "They estimate every level's effect" + ("." if grid is None else f", because so far {gap}.")
    else:
        is_lower = workspace.metrics[workspace.experiments[name].metrics.primary[0]].options.lower_is_better
        chosen = next_round(grid.model, cell_count or max(space.parameter_count // 2, 4), is_lower, random)
        cells = [grid.names(cell) for cell in chosen]
        basis = "They are the likeliest to be best, the predicted best first."
        if grid.model.lack_of_fit.p_value < MISFIT_P_VALUE:
            basis += " The model fits the tested cells badly, so factors interact and it may be wrong."
    named = [dict(zip(levels, cell, strict=True)) for cell in cells]
    return Round(experiment=name, round=number, combinations=space.size, basis=basis, cells=named)


def save_round(workspace: Workspace, proposal: Round, replace: bool) -> Path:
    path = workspace.root / "designs" / proposal.experiment / f"round_{proposal.round}.json"
    if path.exists() and not replace and read_stored(path, Round).cells != proposal.cells:
        raise InputError(
            f"{path} holds other cells. If they are being served, add that round's first day to design.rounds "
            "and build again; if not, pass --replace"
        )
    write_stored(path, proposal)
    return path


def describe_round(proposal: Round, path: Path) -> str:
    count = len(proposal.cells)
    lines = [
        f"Round {proposal.round} of {proposal.experiment}: {count} of {proposal.combinations:,} combinations."
    ]
    lines += [proposal.basis, ""]
    lines += ["  " + ", ".join(map("=".join, cell.items())) for cell in proposal.cells[:_SHOWN_CELLS]]
    if count > _SHOWN_CELLS:
        lines.append(f"  and {count - _SHOWN_CELLS} more")
    lines += ["", f"Wrote {path}. Serve these cells in equal shares, and log each factor with the exposure."]
    if proposal.round > 1:
        lines.append(
            "Add the day the round starts to design.rounds. Confirm the final pick in a fresh A/B test."
        )
    return "\n".join(lines)


def _design_block(workspace: Workspace, name: str) -> Design:
    if name not in workspace.experiments:
        raise InputError(f"There is no experiments/{name}.yml. {suggest(name, workspace.experiments)}")
    experiment = workspace.experiments[name]
    if experiment.design is None:
        raise InputError(f"experiments/{name}.yml: add `design: {{levels: {{FACTOR: [LEVEL, ...]}}}}`")
    if set(experiment.factor_names) != set(experiment.design.levels):
        raise InputError(f"experiments/{name}.yml: design.levels must name exactly the experiment's factors")
    return experiment.design


def _results_so_far(workspace: Workspace, name: str, levels: dict[str, list[str]]) -> Grid | None:
    """Return the published results on the first primary metric, for the cells still in the space."""
    if not (workspace.results / "cell_rounds.parquet").exists():
        return None
    rows = query_results(
        workspace.root,
        "select *, round as period from cell_rounds where experiment = ? and metric = ? order by round, levels",
        [name, workspace.experiments[name].metrics.primary[0]],
    )
    if rows and rows[0]["reason"]:
        raise InputError(f"{name} failed a health check ({rows[0]['reason']}); see experiment_health")
    kept = []
    for row in rows:
        cell = json.loads(row["levels"])
        if all(cell.get(factor) in names for factor, names in levels.items()):
            kept.append(row | {"cell": cell_key([cell[factor] for factor in levels])})
    if rows and not kept:
        raise InputError(
            f"experiments/{name}.yml: no tested cell is within design.levels; one is {rows[0]['levels']}"
        )
    return Grid(list(levels), pa.Table.from_pylist(kept)) if kept else None


def _gap(grid: Grid, levels: dict[str, list[str]]) -> str | None:
    """Say why the results cannot yet choose among all combinations."""
    for (factor, declared), tested in zip(levels.items(), grid.levels, strict=True):
        if untested := sorted(set(declared) - set(tested)):
            return f"{factor}={untested[0]} is untested"
    if grid.fault or grid.is_too_early:
        return "there are too few outcomes"
    return None if grid.model.is_identified else "the tested cells cannot tell the effects apart"
