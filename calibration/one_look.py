"""Each test on its own, looked at once."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from calibration import Measurement, check, coverage, false_positives, rate
from calibration._experiments import Results, analyse, in_batches, moments_of_spend, spend
from stats_py import power
from stats_py.tables.columns import Columns
from stats_py.tables.samples import moments_of, moments_of_counts


def conversions(rng: Generator, runs: int, units: int, rates: list[float]) -> Results:
    return analyse(
        moments_of_counts(rng.binomial(units, rates, (runs, len(rates))), units), type="conversion"
    )


@check()
def proportions(rng: Generator, runs: int) -> Iterator[Measurement]:
    setting = "3% of 5,000 an arm"
    yield false_positives(setting, conversions(rng, runs, 5000, [0.03, 0.03]).is_called)
    lifted = conversions(rng, runs, 5000, [0.03, 0.042])
    yield coverage(f"{setting}, lift 40%", lifted.covers(0.4))
    yield rate(f"{setting}, lift 40%", "power", lifted.says("better"), low=0.85)


@check()
def planned_size(rng: Generator, runs: int) -> Iterator[Measurement]:
    variance = power.unit_variance(0.033 * 0.967, 0.03 * 0.97)
    units = int(power.required_units(0.003, variance, power.planned_critical(is_sequential=False)) / 2)
    found = conversions(rng, runs, units, [0.03, 0.033]).says("better")
    yield rate("3.0% to 3.3%, sized for 80%", "power", found, 0.77, 0.83)


@check()
def revenue(rng: Generator, runs: int) -> Iterator[Measurement]:
    def simulate(units: list[int], lift: float) -> Results:
        buyers = rng.binomial(units, [0.05, 0.05 * (1 + lift)], (runs, 2))
        return analyse(moments_of_spend(spend(rng, buyers), buyers, np.array(units)))

    even, uneven = "5% of 20,000 buy, lognormal spend", "The same, split 90/10"
    yield false_positives(even, simulate([10_000, 10_000], 0).is_called)
    yield coverage(f"{even}, lift 20%", simulate([10_000, 10_000], 0.2).covers(0.2))
    yield rate(uneven, "false positives", simulate([18_000, 2000], 0).is_called, high=0.06)
    yield rate(f"{uneven}, lift 50%", "power", simulate([18_000, 2000], 0.5).says("better"), low=0.68)


@check()
def ratios(rng: Generator, runs: int) -> Iterator[Measurement]:
    def simulate(lift: float) -> Results:
        def draw(size: int) -> Columns:
            views = rng.geometric(1 / 8, (size, 2, 1000)) - 1
            personal_rate = 0.6 * rng.random(views.shape) ** 3 * [[1], [1 + lift]]
            return moments_of(rng.binomial(views, personal_rate), w=views)

        return analyse(in_batches(draw, runs), type="ratio")

    setting = "Clicks per view, 1,000 an arm with personal rates"
    yield false_positives(setting, simulate(0).is_called)
    lifted = simulate(0.3)
    yield coverage(f"{setting}, lift 30%", lifted.covers(0.3))
    yield rate(f"{setting}, lift 30%", "power", lifted.says("better"), low=0.85)


@check()
def cuped(rng: Generator, runs: int) -> Iterator[Measurement]:
    def draw(size: int) -> Columns:
        before, noise = rng.normal(size=(2, size, 2, 500))
        return moments_of(2 + 0.7 * before + 0.51**0.5 * noise, x=2 + before)

    setting, cells = "Correlation 0.7, 500 an arm", in_batches(draw, runs)
    adjusted = analyse(cells, cuped=True)
    yield false_positives(setting, adjusted.is_called)
    variance_ratio = float(np.mean((adjusted["standard_error"] / analyse(cells)["standard_error"]) ** 2))
    yield Measurement(setting, "variance left", variance_ratio, runs, 0.48, 0.54)
    lifted = analyse(cells | {"mean_y": cells["mean_y"] + [0, 2]}, cuped=True)
    yield coverage(f"{setting}, lift 100%", lifted.covers(1))
    slightly = analyse(cells | {"mean_y": cells["mean_y"] + [0, 0.14]}, cuped=True)
    yield rate(f"{setting}, lift 7%", "power", slightly.says("better"), low=0.85)


@check()
def net_promoter_score(rng: Generator, runs: int) -> Iterator[Measurement]:
    def simulate(treatment_mix: list[float]) -> Results:
        def draw(size: int) -> Columns:
            scores = [
                rng.choice([100, 0, -100], (size, 400), p=mix) for mix in ([0.5, 0.3, 0.2], treatment_mix)
            ]
            answers = np.broadcast_to(np.arange(400) < 200, (size, 2, 400))
            return moments_of(np.stack(scores, axis=1) * answers, w=answers)

        return analyse(in_batches(draw, runs), type="first", in_points=True)

    yield false_positives("200 answers an arm", simulate([0.5, 0.3, 0.2]).is_called)
    yield rate(
        "200 answers an arm, 25 points up", "power", simulate([0.65, 0.25, 0.1]).says("better"), low=0.85
    )


@check()
def ramp(rng: Generator, runs: int) -> Iterator[Measurement]:
    def simulate(lift: float) -> Results:
        units = np.array([[18_000, 2000], [10_000, 10_000]])
        successes = rng.binomial(units, np.outer([0.03, 0.04], [1, 1 + lift]), (runs, 2, 2))
        return analyse(moments_of_counts(successes, units), {"period": [[0], [1]]}, type="conversion")

    setting, null = "10% then 50% treated, as the rate moves from 3% to 4%", simulate(0)
    yield false_positives(setting, null.is_called)
    yield rate(setting, "false positives if pooled", null["classic_p_value"] < 0.05)
    lifted = simulate(0.25)
    yield coverage("The same ramp, lift 25%", lifted.covers(0.25))
    yield rate("The same ramp, lift 25%", "power", lifted.says("better"), low=0.85)
