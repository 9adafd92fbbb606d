"""Priors and posteriors: on data drawn from known priors, and on the Upworthy archive."""

import os
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
from numpy.random import Generator

from calibration import Measurement, check, rate
from stats_py.bayes.lift_prior import fit_lift_priors, shrink_lift
from stats_py.bayes.past_split import has_broken_split
from stats_py.bayes.posterior import Posterior
from stats_py.bayes.ranking import rank_arms
from stats_py.bayes.rate_prior import fit_rate_prior
from stats_py.groups import group_argmax


@check()
def rate_prior(rng: Generator, runs: int) -> Iterator[Measurement]:
    fits = runs // 50
    trials = np.exp(rng.uniform(np.log(30), np.log(10_000), (fits, 200))).round()
    successes = rng.binomial(trials.astype(int), rng.beta(9, 291, trials.shape)).astype(float)
    weights = [sum(fit_rate_prior(*arms)[:2]) for arms in zip(successes, trials, strict=True)]
    setting = "200 past arms of 30 to 10,000 visitors, true weight 300"
    yield Measurement(setting, "median fitted weight", np.median(weights), fits, 225, 375, style=".0f")


@check(quick=False)
def probability_of_best(rng: Generator, runs: int) -> Iterator[Measurement]:
    visitors = np.array([40, 400, 1000, 1000, 5000, 20_000])
    a = rng.binomial(visitors, 0.04).astype(float) + 1
    b = visitors.astype(float) + 2 - a
    draws = runs * 100
    wins = np.bincount(rng.beta(a, b, (draws, 6)).argmax(axis=1), minlength=6)
    computed = rank_arms(Posterior.beta(a, b), np.zeros(6, dtype=int)).prob_best
    gap = np.abs(computed - wins / draws).max()
    yield Measurement(
        "6 arms of 40 to 20,000", "largest gap to random draws", gap, draws, high=0.002, style=".4f"
    )


@check()
def lift_prior(rng: Generator, runs: int) -> Iterator[Measurement]:
    fits, past, new = runs // 50, 100, 20
    truth = 0.02 * rng.standard_t(4, (fits, past + new))
    variance = rng.uniform(0.01, 0.05, truth.shape) ** 2
    seen = rng.normal(truth, np.sqrt(variance))
    scales = [fit_lift_priors(*run, np.array([past])).scale for run in zip(seen, variance, strict=True)]
    truth, seen, variance = (values[:, past:].ravel() for values in (truth, seen, variance))
    shrunken = shrink_lift(seen, variance, np.repeat(scales, new))
    setting = "100 past lifts, then 20 new ones"
    yield rate(setting, "coverage", (shrunken.low < truth) & (truth < shrunken.high), 0.92, 0.97)
    error = float(np.mean((shrunken.mean - truth) ** 2) / np.mean((seen - truth) ** 2))
    yield Measurement(setting, "squared error, shrunken over raw", error, len(truth), high=1, style=".2f")


@check()
def upworthy(rng: Generator, runs: int) -> Iterator[Measurement]:
    """Fit on the earlier half of the tests. In the later half, predict half of each arm's views from the rest."""
    if not (folder := os.environ.get("LIFTWELL_REFERENCE_DATA")):
        return
    arms = duckdb.execute(
        """select impressions, clicks, dense_rank() over (order by week, id) - 1 as test
        from (
            select *, clickability_test_id as id, min(test_week) over (partition by clickability_test_id) as week
            from read_csv(?)
        )
        order by test, package_index""",
        [str(Path(folder) / "upworthy" / "exploratory_packages.csv.gz")],
    ).fetchnumpy()
    views, clicks, test = arms["impressions"], arms["clicks"], arms["test"]
    first = group_argmax(np.ones(len(test)), test)[test]
    is_sound = ~has_broken_split(views.astype(float), test)
    is_past, is_new = is_sound & (test < test.max() / 2), is_sound & (test >= test.max() / 2)

    def log_lifts(clicks: np.ndarray, views: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        log_rate, variance = np.log(np.maximum(clicks, 1) / views), 1 / np.maximum(clicks, 1) - 1 / views
        is_compared = (first != np.arange(len(test))) & (clicks > 0) & (clicks[first] > 0)
        return log_rate - log_rate[first], variance + variance[first], is_compared

    prior = fit_rate_prior(clicks[is_past].astype(float), views[is_past].astype(float))
    lift, variance, is_compared = log_lifts(clicks, views)
    used = is_past & is_compared
    scale = fit_lift_priors(lift[used], variance[used], np.array([used.sum()])).scale[0]
    setting = "Upworthy, earlier half"
    yield Measurement(setting, "rate prior's alpha", prior.a, is_past.sum(), style=".2f")
    yield Measurement(setting, "rate prior's beta", prior.b, is_past.sum(), style=".1f")
    yield Measurement(setting, "lift prior's scale", scale, used.sum(), style=".3f")

    seen_views = views // 2
    seen = rng.hypergeometric(clicks, views - clicks, seen_views)
    held_out = (clicks - seen) / (views - seen_views)
    shrunken_rate = (seen + prior.a) / (seen_views + prior.a + prior.b)
    errors = [np.mean((guess - held_out)[is_new] ** 2) for guess in (shrunken_rate, seen / seen_views)]
    setting, figure = "Upworthy, later half, held-out", "squared error, shrunken over raw"
    yield Measurement(
        f"{setting} click rates", figure, errors[0] / errors[1], is_new.sum(), high=1, style=".2f"
    )

    lift, variance, is_compared = log_lifts(seen, seen_views)
    held_out, _, has_held_out = log_lifts(clicks - seen, views - seen_views)
    used = is_new & is_compared & has_held_out
    shrunken = shrink_lift(lift[used], variance[used], np.full(used.sum(), scale)).mean
    errors = [np.mean((guess - held_out[used]) ** 2) for guess in (shrunken, lift[used])]
    yield Measurement(f"{setting} log lifts", figure, errors[0] / errors[1], used.sum(), high=1, style=".2f")
