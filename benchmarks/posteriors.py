"""Time the prior and posterior tables at the benchmark job's size, and on a thousand variants."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from stats_py.tables.comparisons import Design
from stats_py.tables.past_arms import past_arms
from stats_py.tables.posterior_details import pairwise_probabilities, posterior_densities
from stats_py.tables.posteriors import posteriors, posteriors_by
from stats_py.tables.priors import fit_priors
from stats_py.tables.results import daily_results, experiment_results
from stats_py.tables.samples import METRIC_DEFAULTS, broadcast_table, moments_of_counts

START, DAYS = np.datetime64("2026-01-01"), 35
NO_FAILURES = pa.table({"experiment": ["none"], "withholds": ["none"]})


def history(tests: int, metrics: int, random: np.random.Generator) -> pa.Table:
    test, metric, variant = np.ix_(np.arange(tests), np.arange(metrics), np.arange(2))
    return broadcast_table(
        {
            "experiment": np.char.mod("past_%d", test),
            "metric": metric.astype(str),
            "variant": variant.astype(str),
            "is_control": variant == 0,
            "_ended_on": START + 10 - test,
            "visitors": 10_000,
            "conversions": random.binomial(10_000, random.beta(30, 570, (tests, metrics, 2))),
            "mean": np.nan,
            "variance": np.nan,
        }
    )


def run(label: str, arm_counts: list[int], types: list[str], days: int, past_tests: int) -> None:
    """Experiments start a day apart, so with a history each has its own past."""
    random, names = np.random.default_rng(0), np.arange(len(arm_counts)).astype(str)
    metric, day = np.arange(len(types)).astype(str), np.arange(days)[:, None]
    daily, final, variants = [], [], []
    for name, count in zip(names, arm_counts, strict=True):
        arm = np.arange(count)
        keys: dict[str, Any] = {"experiment": name, "variant": arm.astype(str), "period": 0}
        variants.append(broadcast_table(keys | {"position": arm, "is_control": arm == 0}))
        successes = random.binomial(2000, 0.05, (len(types), days, count)).cumsum(axis=1)
        keys["metric"] = metric[:, None, None]
        daily.append(
            broadcast_table(keys | {"date": START + day} | moments_of_counts(successes, 2000 * (day + 1)))
        )
        final.append(broadcast_table(keys | moments_of_counts(successes[:, -1:], 2000 * days)))
    settings = METRIC_DEFAULTS | {"type": types, "is_final": False}
    metrics = broadcast_table({"experiment": names[:, None], "metric": metric, **settings})
    facts = broadcast_table(
        {"experiment": names, "is_declared": True, "start_date": START + names.astype(int)}
    )
    design = Design(metrics, pa.concat_tables(variants))
    results, by_day = (
        experiment_results(pa.concat_tables(final), design),
        daily_results(pa.concat_tables(daily), design),
    )
    past, seconds = history(past_tests, len(types), random), {}

    def timed(name: str, build: Callable[[], pa.Table]) -> pa.Table:
        began = time.perf_counter()
        table = build()
        seconds[name] = time.perf_counter() - began
        return table

    priors = timed(
        "priors", lambda: fit_priors(past_arms(results, metrics, facts, NO_FAILURES, past), metrics, facts)
    )
    beliefs = timed("posteriors", lambda: posteriors(results, priors))
    timed("daily", lambda: posteriors_by(by_day, priors, ["date"]))
    timed("densities", lambda: posterior_densities(beliefs))
    timed("pairwise", lambda: pairwise_probabilities(beliefs))
    parts = ", ".join(f"{name} {took:.2f}" for name, took in seconds.items())
    print(f"{label}: {sum(seconds.values()):.2f} s ({parts})")


if __name__ == "__main__":
    job_arms, job_types = [2, 3, 4, 5, 6] * 2, ["conversion"] * 4 + ["count"] * 8
    run("10 experiments, 12 metrics, 35 days", job_arms, job_types, DAYS, past_tests=0)
    run("The same, with 100 past tests of each metric", job_arms, job_types, DAYS, past_tests=100)
    run("1,000 variants, one day", [1000], ["conversion"], 1, past_tests=100)
    run("1,000 variants, 35 days", [1000], ["conversion"], DAYS, past_tests=100)
