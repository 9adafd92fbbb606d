"""The checks on the split, run after every day."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from calibration import Measurement, check, rate
from stats_py import sample_ratio
from stats_py.alarms import ALARM
from stats_py.arrays import Floats


def enrol(rng: Generator, runs: int, per_day: int, shares: Floats) -> Floats:
    """Return new units by run, day, period and arm, given the treatment's share on each day."""
    treated = rng.binomial(per_day, shares, (runs, len(shares)))
    return np.stack([per_day - treated, treated], axis=-1)[:, :, None].astype(float)


@check()
def sample_ratio_alarm(rng: Generator, runs: int) -> Iterator[Measurement]:
    def alarms(share: float) -> np.ndarray:
        evidence = sample_ratio.running_evidence(
            enrol(rng, runs, 2000, np.full(100, share)), np.full((1, 2), 0.5)
        )
        return sample_ratio.p_from_evidence(evidence.max(axis=1)) < ALARM

    yield replace(
        rate("100 looks at 200,000, split evenly", "false alarms", alarms(0.5), high=ALARM), style=".2%"
    )
    yield rate("The same, split 49/51", "power", alarms(0.51), low=0.95)


@check()
def split_change_alarm(rng: Generator, runs: int) -> Iterator[Measurement]:
    def alarms(shares: Floats) -> np.ndarray:
        enrolled = enrol(rng, runs, 2000, shares)
        looks = [
            sample_ratio.change_evidence(enrolled[:, :days]).max(axis=1) for days in range(2, len(shares) + 1)
        ]
        return sample_ratio.p_from_evidence(np.max(looks, axis=0)) < ALARM

    steady = alarms(np.full(28, 0.5))
    yield replace(rate("28 looks at 56,000, steady split", "false alarms", steady, high=ALARM), style=".2%")
    yield rate("The same, 50% then 55% treated", "power", alarms(np.repeat([0.5, 0.55], 14)), low=0.95)
