"""`metric_validation`: the verdict's false-positive rate and power on a workspace's own data."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from stats_py import power
from stats_py.arrays import Flags, Floats
from stats_py.comparison import select_rows
from stats_py.missing import divide
from stats_py.moments import VARIABLES, Moments
from stats_py.resplitting import flip_outcomes, pool, random_halves, transform_outcomes
from stats_py.tables.arms import METRIC_KEYS, read_arms
from stats_py.tables.columns import (
    Columns,
    Dates,
    columns_of,
    dates,
    equals,
    flags,
    floats,
    ints,
    look_up,
    rows_by_key,
    texts,
    to_table,
)
from stats_py.tables.comparisons import Design
from stats_py.tables.planning import Aim, Traffic, read_traffic, span_columns
from stats_py.tables.results import daily_results, experiment_results
from stats_py.tables.samples import broadcast_table

_RATES = ("false_positive_rate", "power")
_FIGURES = [*(rate + end for rate in _RATES for end in ("", "_low", "_high")), "peeking_false_positive_rate"]


def metric_validation(daily: pa.Table, metrics: pa.Table, spans: pa.Table, aim: Aim, splits: int) -> pa.Table:
    """Return one row per metric, from `daily_moments` whose variants are hashed buckets of visitors."""
    is_last = dates(daily, "date") == dates(look_up(daily, metrics, METRIC_KEYS), "last_date")
    traffic = read_traffic(daily.filter(is_last), metrics, spans)
    planned = traffic.detectable(traffic.units, traffic.correlation, aim)
    planted = np.where(traffic.in_points | (aim.lift is None), planned, traffic.difference_of(aim.lift))
    variance = traffic.variance_at(planted, traffic.correlation)
    planted[np.isnan(variance)] = np.nan

    rows = []
    for i, own in enumerate(rows_by_key(metrics, daily, METRIC_KEYS)):
        if traffic.fault[i]:
            rows.append({"reason": traffic.fault[i]})
        else:
            own_traffic = select_rows(traffic, np.array([i]))
            rows.append(_validate(daily.take(own), metrics.take([i]), own_traffic, planted[i], splits))
    figures = {name: np.array([row.get(name, np.nan) for row in rows]) for name in _FIGURES}
    lowest = figures["false_positive_rate_low"]
    return to_table(
        {
            **span_columns(metrics, spans),
            **figures,
            "splits": np.full(len(rows), splits),
            "visitors": traffic.visitors,
            "passed": np.ma.masked_array(lowest <= traffic.alpha, np.isnan(lowest)),
            "planted_difference": planted,
            "planted_lift": traffic.lift_of(planted),
            "planned_power": power.power_at(traffic.units, planted, variance, traffic.critical(aim)),
            "reason": np.array([row.get("reason") for row in rows], dtype=object),
        }
    )


def _validate(
    daily: pa.Table, metric: pa.Table, traffic: Traffic, difference: float, splits: int
) -> dict[str, Any]:
    rng = np.random.default_rng(0)  # every metric meets the same splits, on every run
    days, buckets = np.unique(dates(daily, "date")), np.unique(texts(daily, "variant"))
    names = {key: metric[key][0].as_py() for key in METRIC_KEYS}
    keys = broadcast_table(names | {"variant": buckets[:, None], "date": days})
    cells = read_arms(daily, keys, metric, [*METRIC_KEYS, "date"]).arms.totals
    arms = pool(cells, random_halves(len(buckets), splits, rng))
    design = _design(metric, splits)

    looks = _treatments(daily_results(_moments_table(arms, names["metric"], days), design))

    def ever(holds: Flags) -> Flags:
        return np.bincount(ints(looks, "experiment"), holds, splits) > 0

    if np.isnan(floats(looks, "p_value")).all():
        last_reasons = texts(looks, "reason")[dates(looks, "date") == days[-1]]
        return {"reason": Counter(last_reasons).most_common(1)[0][0]}
    figures = _share("false_positive_rate", ever(equals(looks, "verdict", "better", "worse")))
    figures["peeking_false_positive_rate"] = ever(floats(looks, "classic_p_value") < traffic.alpha).mean()
    if np.isnan(difference):
        return figures | {"reason": "no_effect_to_plant"}

    final = select_rows(arms, np.arange(len(days) - 1, len(arms.units), len(days)))
    treated = _plant(final, np.tile([0, difference], splits), traffic, rng)
    results = _treatments(experiment_results(_moments_table(treated, names["metric"], days[-1:]), design))
    return figures | _share("power", equals(results, "verdict", "better"))


def _plant(arms: Moments, difference: Floats, traffic: Traffic, rng: np.random.Generator) -> Moments:
    """Move each arm's expected mean by `difference`, in the way that such a metric really moves."""
    if traffic.is_proportion.item():
        room = np.where(difference > 0, 1 - traffic.mean, traffic.mean)
        return flip_outcomes(arms, np.clip(difference / room, -1, 1), rng)
    if traffic.in_points.item() or traffic.mean.item() == 0:
        return transform_outcomes(arms, shift=difference)
    return transform_outcomes(arms, scale=1 + difference / traffic.mean)


def _design(metric: pa.Table, splits: int) -> Design:
    """Each split is a finished experiment of its own, in which this is the primary metric."""
    experiment, variant = np.arange(splits), np.arange(2)
    settings = columns_of(metric.take(np.zeros_like(experiment)))
    plan = {"variant": variant, "position": variant, "is_control": variant == 0}
    return Design(
        to_table(settings | {"experiment": experiment, "is_final": experiment >= 0}),
        broadcast_table({"experiment": experiment[:, None], **plan}),
    )


def _moments_table(arms: Moments, metric: str, days: Dates) -> pa.Table:
    """Lay out moments that are ordered by split, variant and day as SQL would have."""
    split, variant, day = np.unravel_index(np.arange(len(arms.units)), (len(arms.units), 2, len(days)))
    columns: Columns = {
        "experiment": split,
        "metric": metric,
        "variant": variant,
        "period": 0,
        "date": days[day],
    }
    columns |= {"units": arms.units, "visitors": arms.visitors, "nonzero_units": arms.nonzero_units}
    for i, left in enumerate(VARIABLES):
        columns[f"mean_{left}"] = arms.mean[:, i]
        for j, right in enumerate(VARIABLES[i:], i):
            columns[f"cov_{left}{right}"] = divide(arms.scatter[:, i, j], arms.units - 1)
    return broadcast_table(columns).filter(arms.units > 0)


def _treatments(results: pa.Table) -> pa.Table:
    return results.filter(~flags(results, "is_control"))


def _share(name: str, hits: Flags) -> dict[str, Any]:
    from scipy import stats

    low, high = stats.binomtest(int(hits.sum()), len(hits)).proportion_ci()
    return {name: hits.mean(), f"{name}_low": low, f"{name}_high": high}
