"""Simulations that hold every method to its stated error rates. Run them with `python -m calibration`.

Each module here adds its own: a function `(rng, runs)` that yields measurements, decorated with `check`.
"""

import importlib
import math
import pkgutil
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

FULL_RUNS = 10_000
QUICK_RUNS = 1_000


@dataclass(frozen=True)
class Measurement:
    """A figure and the band it must lie in. Without a band it is shown for comparison only."""

    setting: str
    figure: str
    value: float
    runs: int
    low: float = -math.inf
    high: float = math.inf
    style: str = ".1%"
    error: float = 0.0
    """The figure's Monte Carlo standard error."""

    def is_in_band(self, errors_allowed: float = 0) -> bool:
        slack = errors_allowed * self.error
        return self.low - slack <= self.value <= self.high + slack


def rate(
    setting: str, figure: str, hits: ArrayLike, low: float = -math.inf, high: float = math.inf
) -> Measurement:
    """Measure the share of runs that hit. A two-sided band is at least three standard errors each way."""
    hits = np.asarray(hits)
    bounds = [bound for bound in (low, high) if math.isfinite(bound)]
    centre = float(np.mean(bounds or hits))
    error = math.sqrt(centre * (1 - centre) / hits.size)
    if len(bounds) == 2:
        low, high, error = max(0, min(low, centre - 3 * error)), max(high, centre + 3 * error), 0
    return Measurement(setting, figure, float(hits.mean()), hits.size, low, high, error=error)


def false_positives(setting: str, hits: ArrayLike) -> Measurement:
    return rate(setting, "false positives", hits, 0.04, 0.06)


def coverage(setting: str, hits: ArrayLike) -> Measurement:
    return rate(setting, "coverage", hits, 0.94, 0.96)


Simulation = Callable[[np.random.Generator, int], Iterable[Measurement]]


@dataclass(frozen=True)
class Check:
    simulate: Simulation
    is_quick: bool

    @property
    def name(self) -> str:
        return f"{self.simulate.__module__.removeprefix('calibration.')}.{self.simulate.__name__}"

    def run(self, runs: int) -> list[Measurement]:
        """Each check has its own seed, so that adding one changes no other's figures."""
        return list(self.simulate(np.random.default_rng(zlib.crc32(self.name.encode())), runs))


def check(*, quick: bool = True) -> Callable[[Simulation], Check]:
    """Declare a simulation. A quick one also runs in the test suite, with `QUICK_RUNS`."""
    return lambda simulate: Check(simulate, quick)


def discover() -> list[Check]:
    names = sorted(
        module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")
    )
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names]
    checks = (value for module in modules for value in vars(module).values() if isinstance(value, Check))
    return list(dict.fromkeys(checks))  # one module may import another's
