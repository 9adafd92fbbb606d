"""The `factor_effects` table."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import special

from stats_py.comparison import normal_critical, two_sided_p
from stats_py.missing import divide, first_reason, is_given, only
from stats_py.tables.arms import METRIC_KEYS
from stats_py.tables.columns import (
    columns_of,
    distinct,
    flags,
    floats,
    group_ids,
    ints,
    look_up,
    texts,
    to_table,
)
from stats_py.tables.comparisons import Design
from stats_py.tables.grids import MetricGrid, place_cells, read_grids
from stats_py.tables.verdicts import read_rules, withholding_reasons

TERM_KEYS = [*METRIC_KEYS, "factor", "is_interaction"]

_FITTED = pa.schema(
    dict.fromkeys([*METRIC_KEYS, "factor", "level", "reason"], pa.string())
    | dict.fromkeys(["is_interaction", "is_control"], pa.bool_())
    | dict.fromkeys(["visitors", "degrees_of_freedom"], pa.int64())
    | dict.fromkeys(["effect", "standard_error", "baseline", "classic_p_value"], pa.float64())
)


def factor_effects(moments: pa.Table, design: Design, facts: pa.Table) -> pa.Table:
    """One row per experiment, metric, term and level. The p-values test the whole term."""
    grids = read_grids(place_cells(moments, design), design, facts)
    levels = pa.Table.from_pylist([row for grid in grids for row in _level_rows(grid)], _FITTED)
    terms, term = distinct(levels, TERM_KEYS), group_ids(levels, TERM_KEYS)

    withheld = withholding_reasons(terms, design.health, "all", "cells")
    reason = np.where(is_given(withheld), withheld, texts(terms, "reason"))
    settings = look_up(terms, design.metrics, METRIC_KEYS)
    rules = replace(
        read_rules(
            terms, settings, [], floats(terms, "visitors"), flags(settings, "is_final"), np.ones(len(reason))
        ),
        comparisons=np.ones(len(reason)),
        family=group_ids(terms, METRIC_KEYS),
    )
    z = normal_critical(np.maximum(floats(terms, "classic_p_value"), 1e-300))
    p_value, critical = rules.decide(only(~is_given(reason), z))
    reason = np.where(is_given(reason), reason, first_reason({"awaiting_final_test": np.isnan(p_value)}))

    # Scheffé's bound: a level's interval excludes 0 only if its term is significant.
    reach = np.sqrt(special.chdtri(floats(terms, "degrees_of_freedom"), two_sided_p(critical)))[term]
    classic_reach = normal_critical(rules.alpha)[term]
    effect, error = floats(levels, "effect"), floats(levels, "standard_error")
    return to_table(
        {
            **columns_of(levels, [*TERM_KEYS, "level"]),
            "standard_error": error,
            "classic_p_value": floats(levels, "classic_p_value"),
            "effect": effect,
            "effect_low": effect - reach * error,
            "effect_high": effect + reach * error,
            "relative_effect": divide(
                effect, only(~flags(settings, "in_points")[term], np.abs(floats(levels, "baseline")))
            ),
            "p_value": p_value[term],
            "classic_effect_low": effect - classic_reach * error,
            "classic_effect_high": effect + classic_reach * error,
            "reason": reason[term],
        }
    )


def _level_rows(grid: MetricGrid) -> Iterator[dict[str, Any]]:
    common = grid.settings.select(METRIC_KEYS).to_pylist()[0] | {"is_interaction": False}
    for factor, levels in zip(grid.factors, grid.levels, strict=True):
        if grid.fault or len(levels) == 1:
            yield common | {"factor": factor, "reason": grid.fault or "one_level"}
    if grid.fault:
        return

    model = grid.model
    common |= {"visitors": ints(grid.cells, "visitors").sum(), "baseline": model.coefficients[0]}
    shortfall = "response_bias" if grid.has_response_bias else "too_early" if grid.is_too_early else None
    for term in model.space.terms:
        test = model.test(term)
        names = itertools.product(*(grid.levels[factor] for factor in term))
        for name, effect, error in zip(names, *model.effects(term), strict=True):
            yield common | {
                "factor": " x ".join(grid.factors[factor] for factor in term),
                "is_interaction": len(term) > 1,
                "level": " x ".join(name),
                "effect": effect,
                "standard_error": error,
                "degrees_of_freedom": test.degrees_of_freedom,
                "classic_p_value": test.p_value,
                "reason": "not_estimable" if np.isnan(test.p_value) else shortfall,
            }
