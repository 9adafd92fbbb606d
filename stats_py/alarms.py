"""Health checks run at every build, so their p-values must hold however often that is."""

import numpy as np

from stats_py import sequential
from stats_py.arrays import Floats

ALARM = 0.001
"""The p-value below which a check fails."""

TYPICAL_ARM = 10_000


def alarm_p_value(z: Floats, arm_units: Floats) -> Floats:
    """Return an always-valid p-value, tuned for an arm of typical size."""
    return sequential.p_value(z, sequential.tuning(np.array([ALARM])) * arm_units / TYPICAL_ARM)
