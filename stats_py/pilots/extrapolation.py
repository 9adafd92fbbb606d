"""What the pilot's lift would be worth over the whole chain, in a period as long as the pilot."""

from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.missing import divide
from stats_py.pilots.comparison import Comparison, Outcome
from stats_py.pilots.panel import CannotJudge, Metric
from stats_py.pilots.results import Placebos, Result
from stats_py.pilots.trial import SIZE_BINS, Trial

MIN_STORES_PER_BIN = 2


@dataclass(frozen=True)
class Total:
    """`total` is `lift` x `baseline`, and `chain_share` the part of the chain that it speaks for."""

    metric: str
    estimator: str
    stores: int
    baseline: float
    chain_share: float
    lift: float = np.nan
    total: float = np.nan
    total_low: float = np.nan
    total_high: float = np.nan
    random_overlap: float = np.nan
    reason: str | None = None


def overlap(pilot_bins: Ints, chain_bins: Ints) -> float:
    """Return how much the pilot's mix of sizes has in common with the chain's, from 0 to 1."""
    pilot, chain = (np.bincount(bins, minlength=SIZE_BINS) / len(bins) for bins in (pilot_bins, chain_bins))
    return float(np.minimum(pilot, chain).sum())


def random_overlap(stores: int, chain_bins: Ints) -> float:
    """Return the overlap that a random group of this many stores has on average."""
    sizes = np.bincount(chain_bins, minlength=SIZE_BINS)
    groups = np.random.default_rng(0).multivariate_hypergeometric(sizes, stores, size=2_000)
    return float(np.minimum(groups / stores, sizes / sizes.sum()).sum(axis=1).mean())


def extrapolate(trial: Trial, metric: Metric, comparison: Comparison, result: Result) -> list[Total]:
    """Scale up the lift of a metric that is a sum: as it is, discounted by the overlap, and bin by bin."""
    outcome = comparison.outcome(result.method, comparison.pilot_group)
    without_pilot = np.nansum(trial.values(metric.series[0])[:, trial.history :], axis=1)
    without_pilot[comparison.pilot] += (outcome.predicted - outcome.actual)[0, 0]
    chain, is_binned = float(without_pilot.sum()), trial.size_bins >= 0
    baselines = np.array([without_pilot[trial.size_bins == size].sum() for size in range(SIZE_BINS)])
    pilot_bins = np.where(outcome.periods[0, 0] > 0, trial.size_bins[comparison.pilot], -1)
    trading_bins, chain_bins = pilot_bins[pilot_bins >= 0], trial.size_bins[is_binned]
    counts = np.bincount(trading_bins, minlength=SIZE_BINS)

    def part(estimator: str, stores: int, baseline: float) -> Total:
        return Total(metric.name, estimator, int(stores), baseline, float(divide(baseline, chain)))

    def stratified(estimator: str, bins: Ints) -> Total:
        covered = bins[counts[bins] >= MIN_STORES_PER_BIN]
        if not len(covered):
            return replace(part(estimator, counts[bins].sum(), np.nan), reason="no_pilot_support")
        row = part(estimator, counts[covered].sum(), baselines[covered].sum())
        ratios = partial(_stratified_ratios, pilot_bins, covered, baselines)
        ratio = float(ratios(outcome)[0])
        try:
            placebos, of_placebos = placebos_by_size()
            test = placebos.test(ratio, of_placebos, ratios)
        except CannotJudge as obstacle:
            return replace(_scaled(row, ratio - 1, np.nan, np.nan), reason=obstacle.reason)
        return _scaled(row, ratio - 1, test.lift_low, test.lift_high)

    @cache
    def placebos_by_size() -> tuple[Placebos, Outcome]:
        placebos = Placebos(trial, comparison, by_size=True)
        return placebos, placebos.outcome(result.method)

    lifts = (result.lift, result.lift_low, result.lift_high)
    discounted = part("overlap_discounted", counts.sum(), overlap(trading_bins, chain_bins) * chain)
    return [
        _scaled(part("undiscounted", counts.sum(), chain), *lifts),
        replace(_scaled(discounted, *lifts), random_overlap=random_overlap(len(trading_bins), chain_bins)),
        stratified("stratified", np.arange(SIZE_BINS)),
        *(stratified(f"size_{size + 1}", np.array([size])) for size in range(SIZE_BINS)),
    ]


def _stratified_ratios(pilot_bins: Ints, covered: Ints, baselines: Floats, outcome: Outcome) -> Floats:
    by_bin = np.array([outcome.of_stores(pilot_bins == size).ratios() for size in covered])
    return divide(baselines[covered] @ by_bin, baselines[covered].sum())


def _scaled(row: Total, lift: float, low: float, high: float) -> Total:
    base = row.baseline
    return replace(row, lift=lift, total=lift * base, total_low=low * base, total_high=high * base)
