"""The `cell_results` table."""

import json

import numpy as np
import pyarrow as pa

from stats_py.arrays import Floats, Ints
from stats_py.bayes.posterior import Posterior
from stats_py.bayes.ranking import rank_arms
from stats_py.comparison import normal_critical
from stats_py.missing import first_reason, is_given, only, take
from stats_py.multivariate.search import LARGEST_LISTED_SPACE, best_cells
from stats_py.tables.arms import METRIC_KEYS, estimate_arms, read_arms
from stats_py.tables.columns import (
    columns_of,
    distinct,
    equals,
    find_rows,
    flags,
    floats,
    ints,
    look_up,
    sort_rows,
    texts,
    to_table,
)
from stats_py.tables.comparisons import Design, compare_with_control
from stats_py.tables.grids import HOLDOUT, UNPLACED, MetricGrid, cell_key, place_cells, read_grids
from stats_py.tables.verdicts import withholding_reasons

MISFIT_P_VALUE = 0.01
DRAWS = 20_000
LISTED_CONTENDERS = 100

_AGAINST_HOLDOUT = ["difference", "difference_low", "difference_high", "lift", "lift_low", "lift_high"]
_AGAINST_HOLDOUT += ["p_value", "classic_p_value", "classic_lift_low", "classic_lift_high"]
_PREDICTED = ["predicted_mean", "predicted_low", "predicted_high", "prob_best", "lack_of_fit_p_value"]
_SCHEMA = pa.schema(
    dict.fromkeys(
        [*METRIC_KEYS, "kind", "cell", "levels", "verdict", "reason", "lack_of_fit_reason"], pa.string()
    )
    | dict.fromkeys(["is_tested", "is_best"], pa.bool_())
    | {"visitors": pa.int64()}
    | dict.fromkeys(["mean", *_PREDICTED, *_AGAINST_HOLDOUT], pa.float64())
)


def cell_results(moments: pa.Table, design: Design, facts: pa.Table) -> pa.Table:
    """One row per experiment, metric and cell, with rows for the holdout and for all cells against it."""
    placed = place_cells(moments, design)
    placed = placed.filter(find_rows(placed, design.numeric_metrics, METRIC_KEYS) >= 0)
    parts = [_cell_rows(grid, design) for grid in read_grids(placed, design, facts)]
    parts += [_holdout_rows(placed, design), _unplaced_rows(placed, design)]
    table = pa.concat_tables([_SCHEMA.empty_table(), *parts], promote_options="default")
    return sort_rows(table, [*METRIC_KEYS, "kind", "cell"])


def _cell_rows(grid: MetricGrid, design: Design) -> pa.Table:
    tested = texts(grid.cells, "cell")
    estimates = None if grid.fault else _estimates(grid)
    keys = pa.table(
        {"cell": pa.array(sorted({*tested, *(texts(estimates, "cell") if estimates else ())}), pa.string())}
    )
    observed = look_up(keys, grid.cells, ["cell"])
    named = [grid.by_factor(key) for key in texts(keys, "cell")]
    columns = {
        **columns_of(grid.settings.take(np.zeros(len(named), dtype=np.int64)), METRIC_KEYS),
        "kind": np.full(len(named), "cell"),
        "cell": np.array([", ".join(map("=".join, levels.items())) for levels in named], dtype=object),
        "levels": np.array([json.dumps(levels, ensure_ascii=False) for levels in named], dtype=object),
        "is_tested": ints(observed, "visitors") > 0,
        "visitors": ints(observed, "visitors"),
        "mean": floats(observed, "mean"),
    }
    reason = np.full(len(named), grid.fault, dtype=object)
    if estimates:
        fitted = look_up(keys, estimates, ["cell"])
        columns |= columns_of(fitted, [*_PREDICTED, "is_best", "lack_of_fit_reason"])
        reason = np.where(find_rows(keys, estimates, ["cell"]) < 0, "not_estimable", texts(fitted, "reason"))
    if grid.has_response_bias:
        reason[:] = "response_bias"
    withheld = withholding_reasons(grid.settings, design.health, "all", "cells")
    return to_table(columns | {"reason": np.where(is_given(withheld), withheld, reason)})


def _estimates(grid: MetricGrid) -> pa.Table:
    """Return every cell of a small space, or the tested and the promising cells of a huge one."""
    model = grid.model
    is_misfit = model.lack_of_fit.p_value < MISFIT_P_VALUE
    is_trusted = model.is_identified and not is_misfit
    sign = -1 if flags(grid.settings, "lower_is_better")[0] else 1
    contenders, chances = _chances_by_model(grid, sign) if is_trusted else _chances_as_observed(grid, sign)

    tested = grid.observed.cells
    others = (
        model.space.all_cells()
        if model.space.size <= LARGEST_LISTED_SPACE
        else contenders[:LISTED_CONTENDERS]
    )
    cells = np.unique(np.vstack([tested, others]), axis=0)
    contender, is_tested = _find_cells(cells, contenders), _find_cells(cells, tested) >= 0
    mean, error = model.predict(cells)
    is_doubted = is_misfit & ~is_tested
    mean, margin = only(~is_doubted, mean), normal_critical(floats(grid.settings, "alpha")) * error
    everywhere = np.ones(len(cells), dtype=bool)
    return to_table(
        {
            "cell": np.array([cell_key(grid.names(cell)) for cell in cells], dtype=object),
            "predicted_mean": mean,
            "predicted_low": mean - margin,
            "predicted_high": mean + margin,
            "is_best": contender == 0,
            "prob_best": take(chances, contender, 0.0 if is_trusted else np.nan),
            "lack_of_fit_p_value": everywhere * model.lack_of_fit.p_value,
            "lack_of_fit_reason": first_reason(
                {"saturated": everywhere & np.isnan(model.lack_of_fit.p_value)}
            ),
            "reason": first_reason(
                {
                    "model_misfit": is_doubted,
                    "not_estimable": np.isnan(mean),
                    "too_early": everywhere & grid.is_too_early,
                }
            ),
        }
    )


def _chances_by_model(grid: MetricGrid, sign: int) -> tuple[Ints, Floats]:
    """Return the predicted best cell, then the others that win under plausible effects, and how often."""
    model = grid.model
    coefficients = sign * np.vstack([model.coefficients, model.draw(DRAWS - 1, np.random.default_rng(0))])
    cells, first, wins = np.unique(
        best_cells(model.space, coefficients), axis=0, return_index=True, return_counts=True
    )
    order = np.lexsort((-wins, first > 0))
    return cells[order], wins[order] / DRAWS


def _chances_as_observed(grid: MetricGrid, sign: int) -> tuple[Ints, Floats]:
    """Return the tested cells, best first, each judged on its own visitors."""
    estimates = grid.cells.filter(np.isfinite(floats(grid.cells, "adjusted_mean")))
    one_group = np.zeros(estimates.num_rows, dtype=np.int64)
    observed = grid.observations(estimates, one_group)
    posterior = Posterior.normal(sign * observed.mean, np.sqrt(observed.variance_of_mean()))
    chances = rank_arms(posterior, one_group).prob_best
    order = np.argsort(-chances, kind="stable")
    return observed.cells[order], chances[order]


def _find_cells(cells: Ints, among: Ints) -> Ints:
    position = {cell.tobytes(): row for row, cell in enumerate(among)}
    return np.array([position.get(cell.tobytes(), -1) for cell in cells])


def _holdout_rows(placed: pa.Table, design: Design) -> pa.Table:
    is_holdout = equals(placed, "cell", HOLDOUT)
    kind = np.where(is_holdout, HOLDOUT, "all_cells")
    sides = to_table(columns_of(placed) | {"variant": kind, "is_control": is_holdout})
    sides = sides.filter(find_rows(sides, placed.filter(is_holdout), METRIC_KEYS) >= 0)
    keys = distinct(sides.select([*METRIC_KEYS, "variant", "is_control"]), [*METRIC_KEYS, "variant"])
    compared = to_table(compare_with_control(read_arms(sides, keys, design.metrics, METRIC_KEYS), design))
    shown = columns_of(compared, [*METRIC_KEYS, "visitors", "mean", *_AGAINST_HOLDOUT, "verdict", "reason"])
    return to_table(shown | {"kind": keys["variant"], "cell": keys["variant"]})


def _unplaced_rows(placed: pa.Table, design: Design) -> pa.Table:
    unplaced = estimate_arms(placed.filter(equals(placed, "cell", UNPLACED)), design.metrics, arm="cell")
    shown = columns_of(unplaced, [*METRIC_KEYS, "cell", "visitors", "mean"])
    return to_table(shown | {"kind": unplaced["cell"], "reason": np.full(unplaced.num_rows, "missing_level")})
