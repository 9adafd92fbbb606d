"""What is believed about each arm's true mean: a beta distribution for a rate, a normal one otherwise."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from stats_py.arrays import Flags, Floats

# From here on Paulson's cube-root form of the beta distribution is within 0.0002 of the exact
# probability, and tens of times faster.
_LARGE_SHAPE = 30


@dataclass(frozen=True)
class Posterior:
    """One distribution per element. `a` and `b` are the beta shapes, NaN where it is normal."""

    mean: Floats
    sd: Floats
    a: Floats
    b: Floats

    @classmethod
    def beta(cls, a: Floats, b: Floats) -> "Posterior":
        mean = a / (a + b)
        return cls(mean, np.sqrt(mean * (1 - mean) / (a + b + 1)), a, b)

    @classmethod
    def normal(cls, mean: Floats, sd: Floats) -> "Posterior":
        no_shape = np.full_like(mean, np.nan)
        return cls(mean, sd, no_shape, no_shape)

    def __getitem__(self, index: Any) -> "Posterior":
        return Posterior(self.mean[index], self.sd[index], self.a[index], self.b[index])

    @cached_property
    def is_beta(self) -> Flags:
        return ~np.isnan(self.a)

    def mirrored(self, where: Flags) -> "Posterior":
        """Turn the chosen distributions around, so that a lower value ranks higher."""
        return Posterior(
            np.where(where, self.is_beta - self.mean, self.mean),
            self.sd,
            np.where(where, self.b, self.a),
            np.where(where, self.a, self.b),
        )

    def cdf(self, x: Floats) -> Floats:
        """Return the probability of a value up to `x`, which broadcasts to the distributions' shape."""
        score = (x - self.mean) / self.sd
        if not self.is_beta.any():
            return special.ndtr(score)
        x = np.clip(x, 0, 1 - 1e-16)
        root = np.cbrt(x / (1 - x) * (self.b / self.a))
        u, v = 1 / (9 * self.a), 1 / (9 * self.b)
        beta_score = ((1 - v) * root - (1 - u)) / np.sqrt(v * root**2 + u)
        probability = special.ndtr(np.where(self.is_beta, beta_score, score))
        small = self._is_small
        probability[small] = special.betainc(
            self.a[small], self.b[small], np.broadcast_to(x, small.shape)[small]
        )
        return probability

    def quantile(self, probability: float) -> Floats:
        z = special.ndtri(probability)
        value = self.mean + z * self.sd
        small = self._is_small
        value[small] = special.betaincinv(self.a[small], self.b[small], probability)
        large = self.is_beta & ~small
        a, b = self.a[large], self.b[large]
        u, v = 1 / (9 * a), 1 / (9 * b)
        spread = np.sqrt(u * (1 - v) ** 2 + v * (1 - u) ** 2 - z**2 * u * v)
        odds = a / b * (((1 - u) * (1 - v) + z * spread) / ((1 - v) ** 2 - z**2 * v)) ** 3
        value[large] = odds / (1 + odds)
        return value

    def density(self, x: Floats) -> Floats:
        log_density = -0.5 * ((x - self.mean) / self.sd) ** 2 - np.log(self.sd * np.sqrt(2 * np.pi))
        a, b, rate = self.a[self.is_beta], self.b[self.is_beta], x[self.is_beta]
        log_density[self.is_beta] = (
            special.xlogy(a - 1, rate) + special.xlog1py(b - 1, -rate) - special.betaln(a, b)
        )
        return np.exp(log_density)

    @property
    def _is_small(self) -> Flags:
        return np.minimum(self.a, self.b) < _LARGE_SHAPE


def effective_trials(rate: Floats, variance: Floats) -> Floats:
    """Return how many independent yes-or-no trials would give a rate this sampling variance.

    For plain counts that is the number of visitors. CUPED raises it; clusters lower it.
    """
    return rate * (1 - rate) / variance + 1
