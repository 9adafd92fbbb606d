"""From a normal score to the p-value and critical value that a verdict rests on."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stats_py import sequential
from stats_py.arrays import Flags, Floats, Ints
from stats_py.comparison import normal_critical, two_sided_p
from stats_py.corrections import benjamini_hochberg, discovery_share
from stats_py.missing import divide, only

EARLY_SHARE = 0.2
"""The share of alpha that an experiment with an end spends on looks before its final test."""


class Decision(NamedTuple):
    """`p_value` is below alpha exactly when `abs(z)` is above `critical`."""

    p_value: Floats
    critical: Floats


@dataclass(frozen=True)
class Rules:
    """How each row spends its alpha."""

    alpha: Floats
    comparisons: Floats
    """Bonferroni's divisor."""
    family: Ints
    """Rows with the same number share a false discovery rate; a row alone in its family is not adjusted."""
    is_sequential: Flags
    has_final_test: Flags
    is_final: Flags
    progress: Floats
    """The size so far, as a share of the size at which the always-valid interval is tightest."""

    def decide(self, z: Floats) -> Decision:
        """Return NaN where `z` is NaN, or where the only test is a final one that is not yet due."""
        early = divide(sequential.p_value(z, self._information), self._early_share)
        final = divide(two_sided_p(z), self._final_share)
        p_value = benjamini_hochberg(np.minimum(1, self.comparisons * np.fmin(early, final)), self.family)
        level = self.alpha / self.comparisons * discovery_share(p_value, self.alpha, self.family)
        critical = np.fmin(
            sequential.critical_value(level * self._early_share, self._information),
            normal_critical(level * self._final_share),
        )
        return Decision(p_value, only(~np.isnan(p_value), critical))

    @cached_property
    def _early_share(self) -> Floats:
        return only(self.is_sequential, np.where(self.has_final_test, EARLY_SHARE, 1))

    @cached_property
    def _final_share(self) -> Floats:
        return only(self.has_final_test & self.is_final, np.where(self.is_sequential, 1 - EARLY_SHARE, 1))

    @cached_property
    def _information(self) -> Floats:
        level = self.alpha / self.comparisons * np.nan_to_num(self._early_share, nan=1)
        return sequential.tuning(level) * self.progress
