"""The input tables, made from arrays of units: for notebooks, simulations and tests."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from stats_py.arrays import Floats
from stats_py.missing import divide
from stats_py.moments import VARIABLES
from stats_py.robust import PERCENTILES, RANK_CRITICAL
from stats_py.tables.columns import Columns, to_table

METRIC_DEFAULTS: dict[str, Any] = {
    "role": "primary",
    "type": "sum",
    "lower_is_better": False,
    "harm_margin": np.nan,
    "in_points": False,
    "cap": np.nan,
    "alpha": 0.05,
    "sequential": False,
    "cuped": False,
    "planned_visitors": np.nan,
    "is_clustered": False,
    "is_bandit": False,
    "has_end": True,
    "final_date": np.datetime64("NaT", "D"),
    "is_final": True,
    "missing_days": 0,
    "is_partial": False,
    "closed_windows_only": False,
    "window_days": np.nan,
    "window_start_days": 0.0,
    "delay_days": 0.0,
}
"""`experiment_metrics` of a finished test that is looked at once."""


def moments_of(y: ArrayLike, w: ArrayLike = 1, x: ArrayLike = 0, z: ArrayLike = 1) -> Columns:
    """Return the moment columns of cells whose units lie along the last axis."""
    values = dict(zip(VARIABLES, (np.asarray(v, dtype=float) for v in (y, w, x, z)), strict=True))
    shape = values["y"].shape
    means = {name: v.mean(axis=-1) if v.ndim else v for name, v in values.items()}
    centred = {name: v - means[name][..., None] for name, v in values.items() if v.ndim}
    columns = {
        "units": shape[-1],
        "visitors": shape[-1],
        "nonzero_units": np.count_nonzero(values["y"], axis=-1),
        "max_y": np.abs(values["y"]).max(axis=-1),
        **{f"mean_{name}": mean for name, mean in means.items()},
    }
    for i, left in enumerate(VARIABLES):
        for right in VARIABLES[i:]:
            products = np.vecdot(centred[left], centred[right]) if {left, right} <= centred.keys() else 0
            columns[f"cov_{left}{right}"] = divide(products, shape[-1] - 1)
    return {name: np.broadcast_to(column, shape[:-1]) for name, column in columns.items()}


def moments_of_counts(successes: ArrayLike, units: ArrayLike) -> Columns:
    """Return the moment columns of cells of 0s and 1s."""
    rate, units = divide(successes, units), np.asarray(units)
    return moments_of_summary(units, rate, divide(rate * (1 - rate) * units, units - 1), successes)


def moments_of_summary(
    units: ArrayLike, mean: ArrayLike, variance: ArrayLike, nonzero_units: ArrayLike
) -> Columns:
    """Return the moment columns of a plain mean, from its published summary."""
    return moments_of([0, 0]) | {
        "units": units,
        "visitors": units,
        "nonzero_units": nonzero_units,
        "max_y": np.nan,
        "mean_y": mean,
        "cov_yy": variance,
    }


def robust_statistics_of(values: Floats, cap_low: ArrayLike, cap_high: ArrayLike) -> Columns:
    """Return the columns of `robust_statistics`, with the last axis turned from units to estimators."""
    units, ordered = values.shape[-1], np.sort(values)
    trimmed, nothing = units // 10, np.full(values.shape[:-1], np.nan)
    kept, capped = ordered[..., trimmed : units - trimmed], np.clip(values, cap_low, cap_high)

    def of_mean(averaged: Floats, clamped: Floats) -> tuple[Floats, ...]:
        variance = divide((clamped - clamped[..., :1]).var(axis=-1) * units, units - 1)
        return averaged.mean(axis=-1), variance, np.full_like(nothing, averaged.shape[-1]), nothing, nothing

    def at(rank: float) -> Floats:
        return ordered[..., int(rank) - 1] if 1 <= rank <= units else nothing

    def of_ranks(share: float, position: float) -> tuple[Floats, ...]:
        below, above = at(math.floor(position)), at(math.ceil(position))
        margin = RANK_CRITICAL * math.sqrt(units * share * (1 - share))
        low, high = at(math.floor(units * share - margin)), at(math.ceil(units * share + margin) + 1)
        return below + position % 1 * (above - below), nothing, nothing, low, high

    depth = ((units + 1) // 2 + 1) / 2
    rows = {
        "winsorized": of_mean(capped, capped),
        "trimmed": of_mean(kept, np.clip(values, kept[..., :1], kept[..., -1:])),
        "lower_hinge": of_ranks(0.25, depth),
        "upper_hinge": of_ranks(0.75, units + 1 - depth),
        **{name: of_ranks(share, 1 + (units - 1) * share) for name, share in PERCENTILES.items()},
    }
    columns = np.stack(list(rows.values()), axis=-1)
    names = "estimate", "variance", "kept_units", "low", "high"
    return {
        "estimator": np.broadcast_to(list(rows), columns.shape[1:]),
        **dict(zip(names, columns, strict=True)),
    }


def broadcast_table(columns: Mapping[str, Any]) -> pa.Table:
    """Return a table with one row per element of the columns, once they are broadcast together."""
    arrays = np.broadcast_arrays(*columns.values())
    return to_table({name: array.ravel() for name, array in zip(columns, arrays, strict=True)})
