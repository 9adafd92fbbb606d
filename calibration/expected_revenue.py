"""Expected revenue on simulated subscribers whom the model never saw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from calibration import Measurement, check, rate
from stats_py.arrays import Floats
from stats_py.comparison import normal_critical
from stats_py.expected_revenue.backtest import systematic_sd
from stats_py.expected_revenue.simulation import simulate_customers
from stats_py.expected_revenue.training import train
from stats_py.model_error import PredictedComparison

SCORING_DAY = 7
TRIAL_RATE = 0.3
MATURED_EXPERIMENTS = 15
CRITICAL = normal_critical(0.05)


@check(quick=False)
def totals(rng: Generator, runs: int) -> Iterator[Measurement]:
    count = max(runs // 1000, 2)
    histories = (simulate_customers(rng, 100_000) for _ in range(count))
    accuracies = [train(history.trials(), history.revenue()).accuracy for history in histories]
    setting = "100,000 trials, the latest fifth held out"
    day_seven = [days[SCORING_DAY - 1] for days in accuracies]
    errors = np.array([day.mean_expected_revenue / day.mean_actual_revenue - 1 for day in day_seven])
    yield Measurement(setting, "mean error of the day-7 total", errors.mean(), count, -0.02, 0.02)
    yield Measurement(setting, "largest error of the day-7 total", np.abs(errors).max(), count, high=0.05)
    ceiling = np.inf
    for day in (1, 7, 45):
        error = float(np.mean([days[day - 1].root_mean_squared_error for days in accuracies]))
        yield Measurement(setting, f"RMSE of a trial on day {day}", error, count, high=ceiling, style=".1f")
        ceiling = error


@dataclass(frozen=True)
class Population:
    """Scored trials to draw visitors from, so that every true lift is known exactly.

    The first half are as in training, and the second half are more engaged.
    """

    outcomes: Floats  # rows: expected revenue, revenue, 30-day conversion

    @classmethod
    def simulate(cls, rng: Generator, size: int = 400_000) -> Self:
        history = simulate_customers(rng, 50_000)
        model = train(history.trials(), history.revenue()).model
        customers = simulate_customers(rng, size, engagement=np.repeat([0, 0.3], size // 2))
        paid = customers.customer[(customers.value > 0) & (customers.age_days < 30)]
        converted = np.bincount(paid, minlength=size) > 0
        return cls(
            np.array([model.score_on(customers.trials(), SCORING_DAY), customers.revenue(), converted])
        )

    def moments(self, trial_rate: float, engaged_share: float) -> tuple[Floats, Floats]:
        """Return the true mean and mean square of each outcome per visitor."""
        halves = self.outcomes.reshape(3, 2, -1)
        mix = trial_rate * np.array([1 - engaged_share, engaged_share])
        return halves.mean(axis=2) @ mix, (halves**2).mean(axis=2) @ mix

    def draw(self, rng: Generator, visitors: int, trial_rate: float, engaged_share: float) -> Floats:
        """Return the expected and the realised revenue of each visitor of one arm."""
        half, trials = self.outcomes.shape[1] // 2, rng.binomial(visitors, trial_rate)
        rows = rng.integers(half, size=trials) + half * (rng.random(trials) < engaged_share)
        return np.pad(self.outcomes[:2, rows], ((0, 0), (0, visitors - trials)))


def _experiment(rng: Generator, population: Population, visitors: int) -> tuple[float, ...]:
    """Return the predicted log lift, its gap to the realised one, their variances, and the true lift.

    A treatment changes who starts a trial and how engaged they are, and also, unseen, what they pay later.
    """
    shown = (TRIAL_RATE * np.exp(rng.normal(0, 0.08)), rng.random())
    unseen = np.exp(rng.normal(0, 0.03))
    treated = population.draw(rng, visitors, *shown) * [[1], [unseen]]
    control = population.draw(rng, visitors, TRIAL_RATE, 0.5)
    predicted, realised = np.log(treated.mean(axis=1) / control.mean(axis=1))
    relative = [arm / arm.mean(axis=1, keepdims=True) for arm in (treated, control)]
    variance = sum(arm[0].var(ddof=1) for arm in relative) / visitors
    gap_variance = sum((arm[0] - arm[1]).var(ddof=1) for arm in relative) / visitors
    true_lift = unseen * population.moments(*shown)[0][1] / population.moments(TRIAL_RATE, 0.5)[0][1] - 1
    return predicted, variance, predicted - realised, gap_variance, true_lift


@check(quick=False)
def lifts(rng: Generator, runs: int) -> Iterator[Measurement]:
    population, count = Population.simulate(rng), max(runs // 5, 100)
    predicted, variance, gap, gap_variance, true_lift = np.transpose(
        [_experiment(rng, population, 100_000) for _ in range(count)]
    )
    # Each experiment is back-tested on the 15 before it.
    earlier = (np.arange(count)[:, None] - 1 - np.arange(MATURED_EXPERIMENTS)) % count
    upper_limit = np.array([systematic_sd(gap[rows], gap_variance[rows])[1] for rows in earlier])

    def interval(model_error: Floats) -> tuple[Floats, Floats]:
        return PredictedComparison(predicted, variance, model_error, np.ones(count)).lift_interval(CRITICAL)

    setting = "100,000 visitors an arm, 15 matured experiments, unseen effects of 3%"
    low, high = interval(upper_limit)
    yield rate(setting, "coverage of the true lift", (low < true_lift) & (true_lift < high), 0.93, 0.98)
    yield rate(f"{setting}, lifts over 15%", "power", (low > 0)[true_lift > 0.15], low=0.8)
    low, high = interval(np.zeros(count))
    yield rate(setting, "coverage without model error", (low < true_lift) & (true_lift < high))
    yield from _against_conversion(population)


def _against_conversion(population: Population) -> Iterator[Measurement]:
    """The visitors that day-7 expected revenue needs for 80% power, over those of 30-day conversion."""
    effects = {"20% more trials start": (1.2 * TRIAL_RATE, 0), "Trials are more engaged": (TRIAL_RATE, 1)}
    for setting, effect in effects.items():
        (control, control_square), (treated, square) = (
            population.moments(TRIAL_RATE, 0),
            population.moments(*effect),
        )
        variance = control_square / control**2 + square / treated**2 - 2
        for model_error in (0, 0.03):
            detectable = (np.log(treated / control) / (CRITICAL + ndtri(0.8))) ** 2
            expected_revenue, _, conversion = variance / (detectable - [model_error**2, 0, 0])
            figure = f"visitors against 30-day conversion, model error {model_error:.0%}"
            yield Measurement(setting, figure, expected_revenue / conversion, 1, style=".2f")
