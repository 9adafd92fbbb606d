"""Reading a moments table into arms: one row per experiment, metric, further keys and variant."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from stats_py.arms import Arms
from stats_py.arrays import Flags
from stats_py.groups import group_argmax
from stats_py.missing import first_reason, only, quietly
from stats_py.moments import ROUNDING, VARIABLES, Moments, X, Y
from stats_py.periods import Layout
from stats_py.tables.columns import (
    Columns,
    columns_of,
    distinct,
    equals,
    find_rows,
    flags,
    floats,
    group_ids,
    ints,
    look_up,
    matching_rows,
    sort_rows,
    to_table,
    with_values,
)

METRIC_KEYS = ["experiment", "metric"]
ARM_KEYS = [*METRIC_KEYS, "variant"]


class ArmRows(NamedTuple):
    """Three views of the same rows."""

    keys: pa.Table
    settings: pa.Table
    """Each row's `experiment_metrics`."""
    arms: Arms


def estimate_arms(
    moments: pa.Table, metrics: pa.Table, by: Sequence[str] = (), arm: str = "variant"
) -> pa.Table:
    """Return each arm's mean and standard error after CUPED, periods and clusters, with no control needed.

    Arms of one experiment, metric and value of `by` are adjusted together; `arm` is the column that
    tells them apart. Rows that agree in all of these and in `period` are merged.
    """
    group_keys = [*METRIC_KEYS, *by]
    keys = distinct(moments.select([*group_keys, arm]), [*group_keys, arm])
    rows = read_arms(moments, keys, metrics, group_keys, arm)
    arms = rows.arms.against_largest()
    faults = arms.own_faults | {"no_overlapping_period": np.isnan(arms.adjusted_mean)}
    return to_table({**columns_of(keys), **arm_columns(arms), "reason": first_reason(faults)})


def arm_columns(arms: Arms) -> Columns:
    totals = arms.totals
    return {
        "visitors": totals.visitors.astype(np.int64),
        "units": totals.units.astype(np.int64),
        "nonzero_units": totals.nonzero_units.astype(np.int64),
        "mean": arms.mean,
        "adjusted_mean": arms.adjusted_mean,
        "arm_standard_error": np.sqrt(arms.adjusted_variance),
    }


def complete_moments(table: pa.Table) -> pa.Table:
    """Add the moment columns that a table leaves out, as for visitors with no denominator or pre-period."""
    pairs = combinations_with_replacement(VARIABLES, 2)
    defaults = {"mean_w": 1.0, "mean_x": 0.0, "mean_z": 1.0} | {f"cov_{a}{b}": 0.0 for a, b in pairs}
    missing = {name: value for name, value in defaults.items() if name not in table.column_names}
    return with_values(table, **missing).append_column("visitors", table["units"])


def planned_arms(groups: pa.Table, variants: pa.Table) -> pa.Table:
    """Return each row of `groups` once for every variant of its experiment, in their declared order."""
    planned = sort_rows(distinct(variants, ["experiment", "variant"]), ["experiment", "position", "variant"])
    group, variant = matching_rows(groups, planned, ["experiment"])
    return to_table(
        columns_of(groups.take(group)) | columns_of(planned.take(variant), ["variant", "is_control"])
    )


def read_arms(
    moments: pa.Table, keys: pa.Table, metrics: pa.Table, group_keys: Sequence[str], arm: str = "variant"
) -> ArmRows:
    """Return the arms listed in `keys`. An arm without moments is empty; other moments are ignored."""
    settings = look_up(keys, metrics, METRIC_KEYS)
    group = group_ids(keys, group_keys)
    is_control = flags(keys, "is_control") if "is_control" in keys.column_names else group < 0
    is_clustered = flags(settings, "is_clustered")

    owner, period = find_rows(moments, keys, [*group_keys, arm]), ints(moments, "period")
    # A fixed order of summing gives the same digits whatever order the rows came in.
    order = np.lexsort((floats(moments, "mean_y"), ints(moments, "units"), period, owner))
    order = order[owner[order] >= 0]
    owner, period = owner[order], period[order]
    is_conversion = (equals(settings, "type", "conversion") & ~is_clustered)[owner]
    cells = _read_moments(moments.take(order), is_conversion)

    is_first_of_cell = (np.diff(owner, prepend=-1) != 0) | (np.diff(period, prepend=-1) != 0)
    if not is_first_of_cell.all():
        cells = cells.merge(np.cumsum(is_first_of_cell) - 1, int(is_first_of_cell.sum()))
        owner, period = owner[is_first_of_cell], period[is_first_of_cell]

    is_survey = equals(settings, "type", "first") & ~is_clustered
    if is_survey.any():
        cells = cells.among_responders(is_survey[owner])
    layout = Layout(owner, period, group, group_argmax(only(is_control, 1), group)[group])
    wants_cuped = flags(settings, "cuped") & ~is_survey
    may_be_proportion = equals(settings, "type", "conversion", "first")
    return ArmRows(keys, settings, Arms(cells, layout, wants_cuped, is_clustered, may_be_proportion))


@quietly
def _read_moments(table: pa.Table, is_conversion: Flags) -> Moments:
    units, nonzero_units = floats(table, "units"), floats(table, "nonzero_units")
    mean = np.column_stack([floats(table, f"mean_{name}") for name in VARIABLES])
    scatter = np.zeros((len(units), 4, 4))
    for i, j in zip(*np.triu_indices(4), strict=True):
        covariance = floats(table, f"cov_{VARIABLES[i]}{VARIABLES[j]}")
        scatter[:, i, j] = scatter[:, j, i] = np.where(units > 1, covariance * (units - 1), 0)

    # A broken pre-period costs the adjustment, not the result.
    is_broken = ~np.isfinite(mean[:, X:].sum(axis=1) + scatter[:, X:].sum(axis=(1, 2)))
    mean[is_broken, X:] = scatter[is_broken, X:] = scatter[is_broken, :, X:] = 0

    # Rounding in SQL's sums must not pass for a mean or a spread: counts say what is exactly constant.
    is_exact = (nonzero_units == 0) | (is_conversion & (nonzero_units == units))
    mean[is_exact, Y] = (nonzero_units / units)[is_exact]
    spread = np.sqrt(np.abs(np.einsum("nii->ni", scatter)) / units[:, None])
    mean[(np.abs(mean) < ROUNDING * spread) & np.isfinite(spread)] = 0
    is_constant = (spread < ROUNDING * np.abs(mean)) & np.isfinite(mean)
    is_constant[:, Y] |= is_exact
    scatter[is_constant[:, :, None] | is_constant[:, None, :]] = 0
    return Moments(units, floats(table, "visitors"), nonzero_units, mean, scatter)
