"""The factor model, and the search of a huge space in rounds."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy import special

from calibration import Measurement, check, coverage, false_positives, rate
from stats_py.arrays import Floats, Ints
from stats_py.comparison import normal_critical
from stats_py.decisions import Rules
from stats_py.multivariate.design import fractional_design, next_round
from stats_py.multivariate.model import Observations, fit_factor_model
from stats_py.multivariate.search import best_cells
from stats_py.multivariate.space import Space

BUTTON = Space((3, 2, 4))


def conversions(cells: Ints, rounds: Ints | int, successes: Ints, visitors: int) -> Observations:
    mean, each = successes / visitors, np.ones(len(cells), dtype=np.int64)
    spread = mean * (1 - mean) * visitors / (visitors - 1)
    return Observations(
        cells, each * rounds, np.full(len(cells), float(visitors)), successes.astype(float), mean, spread
    )


def button_rates(cells: Ints) -> Floats:
    """The first factor matters; the other two do not."""
    return 0.05 + np.array([-0.008, 0, 0.008])[cells[:, 0]]


@check()
def fractional(rng: Generator, runs: int) -> Iterator[Measurement]:
    cells = fractional_design(BUTTON, 12, rng)
    untested = np.array([cell for cell in BUTTON.all_cells() if not (cells == cell).all(axis=1).any()])
    models = [
        fit_factor_model(BUTTON.level_counts, conversions(cells, 0, successes, 2000))
        for successes in rng.binomial(2000, button_rates(cells), (runs, 12))
    ]
    predicted, error = np.array([model.predict(untested) for model in models]).transpose(1, 0, 2)
    setting = "12 of 3 x 2 x 4 cells"
    yield false_positives(f"{setting}, a null factor", [model.test((2,)).p_value < 0.05 for model in models])
    yield rate(
        f"{setting}, a real factor", "power", [model.test((0,)).p_value < 0.05 for model in models], low=0.9
    )
    is_covered = np.abs(predicted - button_rates(untested)) < normal_critical(0.05) * error
    yield coverage(
        f"{setting}, an untested cell", is_covered[np.arange(runs), np.arange(runs) % len(untested)]
    )
    yield false_positives(f"{setting}, lack of fit", [model.lack_of_fit.p_value < 0.05 for model in models])


@check(quick=False)
def watched_daily(rng: Generator, runs: int) -> Iterator[Measurement]:
    runs, days, cells = runs // 5, np.arange(1, 29), BUTTON.all_cells()
    totals = rng.binomial(50, button_rates(cells), (runs, len(days), len(cells))).cumsum(axis=1)
    p_values = []
    for run in totals:
        for look, successes in enumerate(run, start=1):
            model = fit_factor_model(BUTTON.level_counts, conversions(cells, 0, successes, 50 * look))
            p_values += [model.test(term).p_value for term in ((0,), (2,))]
    size, day = len(p_values), np.tile(np.repeat(days, 2), runs)
    always = np.ones(size, dtype=bool)
    rules = Rules(np.full(size, 0.05), np.ones(size), np.arange(size), always, always, day == 28, day / 28)
    is_called = rules.decide(normal_critical(p_values)).p_value.reshape(runs, -1, 2).min(axis=1) < 0.05
    yield rate("28 looks at a null factor of 4 levels", "false positives", is_called[:, 1], high=0.055)
    yield rate("28 looks at a real factor", "power", is_called[:, 0], low=0.9)


@check(quick=False)
def huge_space(rng: Generator, runs: int) -> Iterator[Measurement]:
    """Effects add up on the logit scale, so the fitted model is only approximate, and each round drifts."""
    space, visitors, runs = Space((4,) * 9), 5000, runs // 20
    first = fractional_design(space, 2 * space.parameter_count, rng)
    gains, counts = [], []
    for _ in range(runs):
        effects = rng.normal(0, 0.1, (9, 4))
        effects -= effects.mean(axis=1, keepdims=True)

        def true_rate(cells: Ints, drift: float = 0, effects: Floats = effects) -> Floats:
            return special.expit(special.logit(0.05) + drift + effects[np.arange(9), cells].sum(axis=-1))

        cells, rounds, successes = (
            first,
            np.zeros(len(first), dtype=np.int64),
            rng.binomial(visitors, true_rate(first)),
        )
        for number in range(1, 5):
            model = fit_factor_model(space.level_counts, conversions(cells, rounds, successes, visitors))
            if number < 4:
                proposed = next_round(model, space.parameter_count // 2, False, rng)
                cells, rounds = np.vstack([cells, proposed]), np.r_[rounds, np.full(len(proposed), number)]
                successes = np.r_[successes, rng.binomial(visitors, true_rate(proposed, rng.normal(0, 0.1)))]
        pick = best_cells(space, model.coefficients[None])[0]
        gains.append((true_rate(pick) - 0.05) / (true_rate(effects.argmax(axis=1)) - 0.05))
        counts.append(len(np.unique(cells, axis=0)))
    setting = "262,144 combinations, 4 rounds of 5,000 visitors a cell; rate 5%, level effects of sd 10%"
    yield rate(setting, "picks with 90% of the best lift", np.array(gains) >= 0.9, low=0.8)
    yield Measurement("The same", "most cells tested", max(counts), runs, high=99, style=".0f")
