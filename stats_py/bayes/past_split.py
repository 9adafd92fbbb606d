"""A sample ratio check for past tests whose planned split is not on record."""

import numpy as np
from scipy import special

from stats_py.arrays import Flags, Floats, Ints
from stats_py.groups import group_argmax, group_sum, group_total
from stats_py.missing import divide

_ALARM = 0.001
_ROUND_SHARE = 0.05
_DELIBERATE_RATIO = 1.45  # Just under 60/40.


def has_broken_split(visitors: Floats, test: Ints) -> Flags:
    """Return, for each arm, whether its test's sizes are close to even yet fit no split a team would plan.

    Plausible plans are the even split and shares in steps of 5%. Arms of plainly different sizes, such
    as 92/8, are taken as deliberate: nothing can be said about them without the plan.
    """
    total, arm_count = group_total(visitors, test), group_total(np.ones(len(test)), test)

    def is_rejected(weight: Floats) -> Flags:
        expected = total * divide(weight, group_total(weight, test))
        chi_squared = group_sum(divide((visitors - expected) ** 2, expected), test)[test]
        return special.chdtrc(arm_count - 1, chi_squared) < _ALARM

    round_weight = np.maximum(np.round(divide(visitors, total) / _ROUND_SHARE), 1)
    largest, smallest = visitors[group_argmax(visitors, test)], visitors[group_argmax(-visitors, test)]
    is_near_even = (largest < _DELIBERATE_RATIO * smallest)[test] & (arm_count > 1)
    return is_near_even & is_rejected(np.ones(len(test))) & is_rejected(round_weight)
