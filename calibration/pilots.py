"""Store pilots on the simulated chain: 300 stores, 20 of them in a pilot of 28 days."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from benchmarks.pilot_accuracy import STUDIES, Study, public_panel
from calibration import Measurement, check, rate
from stats_py.pilots.panel import TURNOVER, CannotJudge, Design, Panel
from stats_py.pilots.placebos import PlaceboTest
from stats_py.pilots.planning import effect_error_table, propose_stores
from stats_py.pilots.results import Placebos
from stats_py.pilots.simulate import inject, simulate_chain
from stats_py.pilots.trial import Trial
from stats_py.pilots.validation import STORE_DAY_TEST, validate

PILOT_DAYS = 28
REGRESSIONS = ("ridge", "time_weights")


@check(quick=False)
def counterfactual_error(rng: np.random.Generator, runs: int) -> Iterator[Measurement]:
    methods, runs = (*REGRESSIONS, "nearest_dynamics", "nearest_forecast", "nearest_levels"), runs // 10
    lifts = []
    for _ in range(runs):
        chain = simulate_chain(rng)
        comparison = Trial(chain, _last_weeks(chain, chain.store_ids[:20])).compare_pilot(TURNOVER)
        lifts.append(
            [comparison.outcome(method, comparison.pilot_group).ratios()[0] - 1 for method in methods]
        )
    bias, variance = np.mean(lifts, axis=0), np.var(lifts, axis=0)
    for position, method in enumerate(methods[:-1]):
        ratio, is_held = variance[position] / variance[-1], method in REGRESSIONS
        limit, error = 0.5 if is_held else np.inf, 2 * ratio / runs**0.5
        yield Measurement(
            method, "variance over nearest_levels", ratio, runs, high=limit, style=".2f", error=error
        )
        if is_held:
            error = (variance[position] / runs) ** 0.5
            yield Measurement(method, "bias", bias[position], runs, -0.001, 0.001, ".2%", error)


@check(quick=False)
def placebo_tests(rng: np.random.Generator, runs: int) -> Iterator[Measurement]:
    p_values = []
    for _ in range(runs // 25):
        chain = simulate_chain(rng)
        anywhere = _last_weeks(chain, chain.store_ids[:20])
        north = _last_weeks(chain, chain.store_ids[chain.attributes["region"] == "north"][:20])
        tests = {
            "ridge, random stores": _test(chain, anywhere, "ridge"),
            "time_weights, random stores": _test(chain, anywhere, "time_weights"),
            "synthetic_control, 2 stores": _test(
                chain, _last_weeks(chain, chain.store_ids[:2]), "synthetic_control"
            ),
            "ridge, one region, recorded": _test(chain, replace(north, selection=("region",)), "ridge"),
            "ridge, one region, not recorded": _test(chain, replace(north, selection=None), "ridge"),
        }
        p_values.append([test.p_value for test in tests.values()])
    for setting, found in zip(tests, np.transpose(p_values), strict=True):
        yield rate(setting, "false positives", found <= 0.05, 0.02, 0.08)
    yield rate("all of those", "withheld", np.isnan(p_values), high=0.01)


@check(quick=False)
def small_chain_with_an_erratic_store(rng: np.random.Generator, runs: int) -> Iterator[Measurement]:
    hits = []
    for _ in range(runs // 5):
        chain = simulate_chain(rng, stores=40)
        chain.series["turnover"][0, -PILOT_DAYS:] *= 1.5
        hits.append(
            _test(chain, _last_weeks(chain, rng.choice(chain.store_ids, 5, replace=False)), "ridge").p_value
            <= 0.05
        )
    yield rate("ridge, 5 of 40 stores", "false positives", hits, 0.02, 0.08)


@check(quick=False)
def stores_picked_but_declared_random(rng: np.random.Generator, runs: int) -> Iterator[Measurement]:
    hits, found = defaultdict(list), []
    for _ in range(runs // 25):
        chain = simulate_chain(rng)
        months = chain.series["turnover"][:, :-PILOT_DAYS].reshape(-1, 3, PILOT_DAYS).sum(axis=2)
        worst_first = chain.store_ids[np.argsort(months[:, 2] / months.sum(axis=1))]
        worst = _last_weeks(chain, worst_first[:20])
        designs = {
            "the worst last month": worst,
            "from the worse half": _last_weeks(chain, rng.permutation(worst_first[:150])[:20]),
            "one region": _last_weeks(chain, chain.store_ids[chain.attributes["region"] == "north"][:20]),
        }
        for setting, design in designs.items():
            hits[f"ridge, {setting}"].append(_test(chain, design, "ridge").p_value <= 0.05)
        hits["time_weights, the worst last month"].append(_test(chain, worst, "time_weights").p_value <= 0.05)
        found.append(_test(inject(chain, worst, turnover=0.05), worst, "ridge").lift_low > 0)
    for setting, rejected in hits.items():
        yield rate(setting, "false positives", rejected, high=0.065)
    yield rate("ridge, the worst last month, lift 5%", "power", found, 0.8)


@check(quick=False)
def stores_picked_on_real_sales(rng: np.random.Generator, _runs: int) -> Iterator[Measurement]:
    """At each launch, two thirds of the stores with the worst last month, and likewise the best."""
    for study, chain in _real_chains():
        hits = []
        month = 4 * chain.periods_per_week
        for launch in range(study.launches.start, study.launches.stop, chain.periods_per_week):
            blank = Design(chain.date_of(launch), chain.date_of(launch + month), (), selection=())
            eligible = Trial(chain, blank).is_donor
            sales = chain.series["turnover"][eligible, launch - 3 * month : launch]
            change = np.nanmean(sales[:, -month:], axis=1) / np.nanmean(sales, axis=1)
            for order in np.argsort(change), np.argsort(-change):
                stores = rng.permutation(chain.store_ids[eligible][order[: study.stores * 3 // 2]])
                design = replace(blank, stores=tuple(stores[: study.stores]))
                hits.append([_test(chain, design, method).p_value <= 0.05 for method in REGRESSIONS])
        for method, rejected in zip(REGRESSIONS, np.transpose(hits), strict=True):
            setting = f"{method}, {study.panel.title()}, a bad or a good month"
            yield rate(setting, "false positives", rejected, high=0.1)


@check(quick=False)
def planned_power(rng: np.random.Generator, runs: int) -> Iterator[Measurement]:
    found, covered = [], []
    for _ in range(runs // 250):
        chain = simulate_chain(rng, days=224)
        lift = _planned_lift(chain, _last_weeks(chain, []), 20)
        for stores in chain.store_ids[:200].reshape(10, 20):
            design = _last_weeks(chain, stores)
            test = _test(inject(chain, design, turnover=lift), design, "time_weights")
            found.append(test.lift_low > 0)
            covered.append(test.lift_low <= lift <= test.lift_high)
    yield rate("the lift planned for 80% power", "power", found, 0.77, 0.88)
    yield rate("the lift planned for 80% power", "coverage", covered, 0.92, 0.98)


@check(quick=False)
def planned_power_on_real_sales(rng: np.random.Generator, _runs: int) -> Iterator[Measurement]:
    """Plan at each launch on the sales before it, then run pilots in the proposed stores."""
    for study, chain in _real_chains():
        found = []
        for launch in study.launches:
            start = chain.date_of(launch)
            blank = Design(start, start + timedelta(weeks=4), (), selection=("size",))
            lift = _planned_lift(chain, blank, study.stores)
            for seed in rng.integers(2**32, size=study.runs_per_launch):
                design = replace(blank, stores=propose_stores(Trial(chain, blank), study.stores, {}, seed))
                found.append(_test(inject(chain, design, turnover=lift), design, "time_weights").lift_low > 0)
        yield rate(f"the lift planned for 80% power, {study.panel.title()}", "power", found, 0.77, 0.88)


@check(quick=False)
def validation_runs(rng: np.random.Generator, runs: int) -> Iterator[Measurement]:
    chains = [simulate_chain(rng, days=224) for _ in range(runs // 500)]
    checks = [
        row
        for chain in chains
        for row in validate(Trial(chain, _last_weeks(chain, chain.store_ids[:20]))).checks
    ]
    for method, low, high in ("ridge", 0.02, 0.08), (STORE_DAY_TEST, 0.15, np.inf):
        rows = [row for row in checks if row.method == method]
        type_1_error = float(np.mean([row.type_1_error for row in rows]))
        yield Measurement(method, "type I error", type_1_error, sum(row.runs for row in rows), low, high)


def _real_chains() -> Iterator[tuple[Study, Panel]]:
    if folder := os.environ.get("LIFTWELL_REFERENCE_DATA"):
        for study in STUDIES:
            yield study, public_panel(Path(folder), study.panel)


def _last_weeks(chain: Panel, stores: Sequence[str] | np.ndarray) -> Design:
    end = chain.date_of(chain.periods)
    return Design(end - timedelta(days=PILOT_DAYS), end, tuple(stores), selection=())


def _planned_lift(chain: Panel, design: Design, stores: int) -> float:
    table = effect_error_table(chain, design, [stores], [4], {})
    [lift] = [row.detectable_lift for row in table if (row.alpha, row.beta) == (0.05, 0.2)]
    return lift


def _test(chain: Panel, design: Design, method: str) -> PlaceboTest:
    """A verdict that is withheld finds nothing."""
    trial = Trial(chain, design)
    comparison = trial.compare_pilot(TURNOVER)
    try:
        placebos = Placebos(trial, comparison)
    except CannotJudge:
        return PlaceboTest(np.nan, np.nan, np.nan, 0)
    return placebos.test(
        comparison.outcome(method, comparison.pilot_group).ratios()[0], placebos.outcome(method)
    )
