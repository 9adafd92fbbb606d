"""A comparison of predicted outcomes, whose log lift carries the model's error as well as sampling's."""

from dataclasses import dataclass

import numpy as np

from stats_py.arrays import Floats
from stats_py.comparison import Interval
from stats_py.missing import divide, quietly


@dataclass(frozen=True)
class PredictedComparison:
    """`model_error_sd` is the systematic error of the log lift, which no sample size removes."""

    log_lift: Floats
    log_lift_variance: Floats
    model_error_sd: Floats
    control: Floats

    @property
    def z(self) -> Floats:
        return divide(self.log_lift, self._error)

    @quietly
    def lift_interval(self, critical: Floats) -> Interval:
        margin = critical * self._error
        return Interval(np.expm1(self.log_lift - margin), np.expm1(self.log_lift + margin))

    def difference_interval(self, critical: Floats) -> Interval:
        low, high = self.lift_interval(critical)
        return Interval(low * self.control, high * self.control)

    @property
    def _error(self) -> Floats:
        return np.sqrt(self.log_lift_variance + self.model_error_sd**2)
