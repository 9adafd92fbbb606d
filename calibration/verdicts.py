"""The default verdict, used as people use it: every day, on many variants, metrics and segments."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from calibration import Measurement, check, false_positives, rate
from calibration._experiments import Results, analyse, design_of, moments_table, watch_daily
from stats_py.missing import is_given
from stats_py.tables.columns import texts
from stats_py.tables.samples import moments_of_counts
from stats_py.tables.segments import segment_results

DAYS = 28


def daily_conversions(
    rng: Generator, runs: int, per_day: int, rates: list[float], **settings: Any
) -> Results:
    successes = rng.binomial(per_day, rates, (runs, DAYS, len(rates))).cumsum(axis=1)
    cells = moments_of_counts(successes, per_day * np.arange(1, DAYS + 1)[:, None])
    return watch_daily(cells, type="conversion", planned_visitors=per_day * DAYS * len(rates), **settings)


@check()
def daily_looks(rng: Generator, runs: int) -> Iterator[Measurement]:
    # 1,900 an arm a day give one fixed test 80% power for 3.0% to 3.3%.
    null, lifted, endless = [0.03, 0.03], [0.03, 0.033], {"has_end": False, "is_final": False}
    watched = daily_conversions(rng, runs, 1900, null)
    yield rate("28 looks, with an end", "false positives", watched.is_called, high=0.055)
    yield rate("28 looks, textbook test", "false positives", (watched["classic_p_value"] < 0.05).any(axis=1))
    found = daily_conversions(rng, runs, 1900, lifted).says("better")
    yield rate("28 looks, with an end; one look has 80%", "power", found, low=0.76)
    watched = daily_conversions(rng, runs, 1900, null, **endless)
    yield rate("28 looks, no end", "false positives", watched.is_called, high=0.05)
    watched = daily_conversions(rng, runs, 1900, lifted, **endless)
    yield rate("28 looks, no end", "coverage on every day", watched.covers(0.1).all(axis=1), low=0.95)
    yield rate("28 looks, no end; one look has 80%", "power", watched.says("better"), low=0.45)


@check(quick=False)
def many_variants(rng: Generator, runs: int) -> Iterator[Measurement]:
    null = daily_conversions(rng, runs, 500, [0.03] * 6)
    yield rate("28 looks at 5 treatments", "any false positive", null.is_called, high=0.055)
    lifted = daily_conversions(rng, runs // 5, 500, [0.03] * 5 + [0.039])
    yield rate("The same, one with lift 30%", "power", lifted.says("better"), low=0.9)


@check()
def secondary_metrics(rng: Generator, runs: int) -> Iterator[Measurement]:
    metric, is_real = np.arange(10), np.arange(10) < 3
    rates = 0.1 + 0.015 * np.outer(is_real, [0, 1])
    cells = moments_of_counts(rng.binomial(10_000, rates, (runs, 10, 2)), 10_000)
    results = analyse(cells, {"metric": metric[:, None]}, metric=metric, role="secondary", type="conversion")
    called = results.rows_say("better", "worse")
    false_share = called[:, ~is_real].sum(axis=1) / np.maximum(called.sum(axis=1), 1)
    yield rate("10 metrics, 3 with an effect", "false discovery rate", false_share, high=0.05)
    yield rate("10 metrics, 3 with an effect", "power", called[:, is_real].mean(axis=1), low=0.8)


@check()
def guardrails(rng: Generator, runs: int) -> Iterator[Measurement]:
    guardrail = {"role": "guardrail", "harm_margin": 0.1}
    harmed = daily_conversions(rng, runs, 1000, [0.1, 0.09], **guardrail)
    yield rate("28 looks, harm exactly at the margin", "ever called safe", harmed.says("safe"), high=0.03)
    unharmed = daily_conversions(rng, runs // 5, 1000, [0.1, 0.1], **guardrail)
    yield rate("28 looks, no harm", "called safe", unharmed.says("safe", "better"), low=0.95)


@check()
def segments(rng: Generator, runs: int) -> Iterator[Measurement]:
    def simulate(lifts: np.ndarray) -> Results:
        rates = np.linspace(0.05, 0.2, 8)[:, None] * (1 + np.outer(lifts, [0, 1]))
        cells = moments_of_counts(rng.binomial(5000, rates, (runs, 8, 2)), 5000)
        moments, *sizes = moments_table(cells, dimension=0, segment=np.arange(8)[:, None])
        return Results(segment_results(moments, design_of(*sizes, type="conversion")), runs)

    alike = simulate(np.full(8, 0.1))
    yield false_positives("8 segments, all with lift 10%", alike["heterogeneity_p_value"][:, 0] < 0.05)
    null = simulate(np.zeros(8))
    is_recommended = is_given(texts(null.table, "recommended_variant")).reshape(runs, -1)
    yield rate("8 segments, no effect", "any segment called", null.is_called, high=0.055)
    yield rate("8 segments, no effect", "any recommendation", is_recommended.any(axis=1), high=0.05)
    yield rate(
        "8 segments, textbook tests", "any segment called", (null["classic_p_value"] < 0.05).any(axis=1)
    )
    one_differs = simulate(np.where(np.arange(8) == 4, 0.28, 0))
    found = one_differs["heterogeneity_p_value"][:, 0] < 0.05
    yield rate("8 segments, one 5 standard errors away", "power", found, low=0.9)
