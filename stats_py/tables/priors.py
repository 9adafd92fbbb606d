"""The `priors` and `prior_histograms` tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import special

from stats_py.arrays import Flags, Floats, Ints
from stats_py.bayes.lift_prior import FEWEST_COMPARISONS, fit_lift_priors
from stats_py.bayes.rate_prior import FEWEST_ARMS, fit_rate_prior
from stats_py.missing import Texts, first_reason, is_given
from stats_py.tables.arms import METRIC_KEYS
from stats_py.tables.columns import (
    Dates,
    columns_of,
    dates,
    equals,
    flags,
    floats,
    group_ids,
    look_up,
    sort_rows,
    texts,
    to_table,
)

HISTOGRAM_BINS = 20
_BIN = pa.struct(
    {
        "rate_low": pa.float64(),
        "rate_high": pa.float64(),
        "past_arms": pa.int64(),
        "fitted_arms": pa.float64(),
    }
)


@dataclass(frozen=True)
class _Past:
    """One metric's past arms, oldest first. The test in `rows[i]` may see the first `known[i]` of them."""

    arms: pa.Table
    rows: Ints
    known: Ints

    def count(self, chosen: Flags) -> Ints:
        """How many of the chosen arms each test may see."""
        return np.r_[0, np.cumsum(chosen)][self.known]

    @property
    def is_kept(self) -> Flags:
        return ~is_given(texts(self.arms, "left_out"))

    def experiments(self) -> Ints:
        kept = np.flatnonzero(self.is_kept)
        first_arms = kept[np.unique(group_ids(self.arms, ["experiment"])[kept], return_index=True)[1]]
        return np.searchsorted(np.sort(first_arms), self.known)

    def rates(self) -> tuple[Floats, Floats, Ints]:
        successes = floats(self.arms, "successes")
        usable = self.is_kept & ~np.isnan(successes)
        return successes[usable], floats(self.arms, "trials")[usable], self.count(usable)

    def lifts(self) -> tuple[Floats, Floats, Ints]:
        log_lift, variance = floats(self.arms, "log_lift"), floats(self.arms, "log_lift_variance")
        usable = self.is_kept & ~np.isnan(log_lift) & (variance > 0)
        return log_lift[usable], variance[usable], self.count(usable)


def fit_priors(past_arms: pa.Table, metrics: pa.Table, facts: pa.Table) -> pa.Table:
    """One row per declared experiment and metric, fitted to the arms that finished before it began.

    The list column `histogram` holds the past rates that `prior_histograms` is made from.
    """
    tests = sort_rows(
        metrics.filter(flags(look_up(metrics, facts, ["experiment"]), "is_declared")), METRIC_KEYS
    )
    starts = dates(look_up(tests, facts, ["experiment"]), "start_date")
    is_rate, size = equals(tests, "type", "conversion"), tests.num_rows
    a, b, scale = np.full((3, size), np.nan)
    rate_at_bound, lift_at_bound = np.zeros((2, size), dtype=bool)
    experiments, arms, comparisons, unhealthy, unusable = np.zeros((5, size), dtype=np.int64)
    histograms: list[list[dict[str, float]]] = [[] for _ in range(size)]

    for past in _pasts(past_arms, texts(tests, "metric"), starts):
        rows = past.rows
        experiments[rows] = past.experiments()
        unhealthy[rows] = past.count(equals(past.arms, "left_out", "unhealthy"))
        unusable[rows] = past.count(equals(past.arms, "left_out", "unusable"))

        successes, trials, counts = past.rates()
        arms[rows] = counts = counts * is_rate[rows]
        for count in np.unique(counts[counts >= FEWEST_ARMS]):
            sharing = rows[counts == count]
            prior = fit_rate_prior(successes[:count], trials[:count])
            a[sharing], b[sharing], rate_at_bound[sharing] = prior
            histogram = _histogram(successes[:count] / trials[:count], prior.a, prior.b)
            for row in sharing:
                histograms[row] = histogram

        log_lift, variance, counts = past.lifts()
        comparisons[rows] = counts
        if (enough := counts >= FEWEST_COMPARISONS).any():
            scale[rows[enough]], lift_at_bound[rows[enough]] = fit_lift_priors(
                log_lift, variance, counts[enough]
            )

    return to_table(
        {
            **columns_of(tests, METRIC_KEYS),
            "past_experiments": experiments,
            "past_arms": arms,
            "rate_alpha": a,
            "rate_beta": b,
            "rate_mean": a / (a + b),
            "rate_reason": first_reason(
                {"not_a_rate": ~is_rate, "no_history": np.isnan(a), "prior_at_bound": rate_at_bound}
            ),
            "past_comparisons": comparisons,
            "lift_scale": scale,
            "lift_reason": first_reason({"no_history": np.isnan(scale), "prior_at_bound": lift_at_bound}),
            "unhealthy_arms": unhealthy,
            "unusable_arms": unusable,
            "histogram": pa.array(histograms, pa.list_(_BIN)),
        }
    )


def _pasts(past_arms: pa.Table, metric: Texts, starts: Dates) -> Iterator[_Past]:
    for name in np.unique(metric):
        arms = past_arms.filter(equals(past_arms, "metric", name))
        rows = np.flatnonzero(metric == name)
        if arms.num_rows:
            yield _Past(arms, rows, np.searchsorted(dates(arms, "known_on"), starts[rows], side="left"))


def _histogram(rates: Floats, a: float, b: float) -> list[dict[str, float]]:
    low, high = special.betaincinv(a, b, [0.005, 0.995])
    # Where every rate is 0 or 1 the range has no width, and numpy would stretch it past a rate's limits.
    span = min(low, rates.min(), 1 - 1e-6), max(high, rates.max(), 1e-6)
    counts, edges = np.histogram(rates, HISTOGRAM_BINS, range=span)
    fitted = len(rates) * np.diff(special.betainc(a, b, edges))
    return [
        dict(zip(_BIN.names, row, strict=True)) for row in zip(edges, edges[1:], counts, fitted, strict=False)
    ]
