"""The arms of finished tests, from the workspace and from the history feed: what priors learn from."""

import numpy as np
import pyarrow as pa

from stats_py.bayes.past_split import has_broken_split
from stats_py.groups import group_argmax, group_total
from stats_py.missing import divide, first_reason, only, quietly
from stats_py.tables.arms import METRIC_KEYS
from stats_py.tables.columns import (
    columns_of,
    dates,
    equals,
    find_rows,
    flags,
    floats,
    group_ids,
    look_up,
    sort_rows,
    to_table,
)
from stats_py.tables.posteriors import rate_counts


def past_arms(
    results: pa.Table, metrics: pa.Table, facts: pa.Table, health: pa.Table, history: pa.Table | None
) -> pa.Table:
    """One row per finished experiment, metric and variant, by metric and then in order of `known_on`.

    `known_on` is the last day of data behind the row. `left_out` says why a prior must not use it.
    `history` has the feed's columns and `_ended_on`, the local date of `ended_at`.
    """
    parts = [_from_workspace(results, metrics, facts, health)]
    if history is not None:
        # A test that the workspace analyses itself would otherwise count twice, or escape its checks.
        analysed = results.filter(floats(results, "visitors") > 0)
        parts.append(_from_history(history.filter(find_rows(history, analysed, METRIC_KEYS) < 0)))
    return sort_rows(pa.concat_tables(parts), ["metric", "known_on", "experiment", "variant"])


def _from_workspace(results: pa.Table, metrics: pa.Table, facts: pa.Table, health: pa.Table) -> pa.Table:
    is_finished = flags(look_up(results, metrics, METRIC_KEYS), "is_final")
    arms = results.filter(is_finished & (floats(results, "visitors") > 0))
    failed_checks = health.filter(equals(health, "withholds", "all"))
    has_no_plan = ~flags(look_up(arms, facts, ["experiment"]), "is_declared")
    is_unhealthy = find_rows(arms, failed_checks, ["experiment"]) >= 0
    is_unhealthy |= has_no_plan & has_broken_split(floats(arms, "visitors"), group_ids(arms, METRIC_KEYS))
    successes, trials = rate_counts(arms)
    return to_table(
        {
            **columns_of(arms, [*METRIC_KEYS, "variant"]),
            "known_on": dates(look_up(arms, metrics, METRIC_KEYS), "final_date"),
            "successes": successes,
            "trials": trials,
            "log_lift": only(~flags(arms, "is_control"), floats(arms, "log_lift")),
            "log_lift_variance": floats(arms, "log_lift_variance"),
            "left_out": first_reason({"unhealthy": is_unhealthy}),
        }
    )


@quietly
def _from_history(history: pa.Table) -> pa.Table:
    test, arm = group_ids(history, METRIC_KEYS), group_ids(history, [*METRIC_KEYS, "variant"])
    visitors, conversions = floats(history, "visitors"), floats(history, "conversions")
    is_rate = ~np.isnan(conversions)
    mean = np.where(is_rate, conversions / visitors, floats(history, "mean"))
    variance = np.where(is_rate, mean * (1 - mean), floats(history, "variance")) / visitors
    ended_on = dates(history, "_ended_on")
    is_usable = (visitors > 0) & np.isfinite(mean) & (variance >= 0) & ~np.isnat(ended_on)
    is_usable &= np.bincount(arm)[arm] == 1

    is_control = flags(history, "is_control") & is_usable
    control = group_argmax(is_control, test)[test]
    is_compared = ~is_control & (group_total(is_control, test) == 1) & (mean > 0) & (mean[control] > 0)
    relative_variance = divide(variance, mean**2)
    is_unhealthy = has_broken_split(np.nan_to_num(visitors), test)
    return to_table(
        {
            **columns_of(history, [*METRIC_KEYS, "variant"]),
            "known_on": ended_on[group_argmax(ended_on.astype(np.int64), test)][test],
            "successes": conversions,
            "trials": visitors,
            "log_lift": only(is_compared, np.log(mean / mean[control])),
            "log_lift_variance": relative_variance + relative_variance[control],
            "left_out": first_reason({"unusable": ~is_usable, "unhealthy": is_unhealthy}),
        }
    )
