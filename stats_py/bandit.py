"""Thompson sampling with a floor."""

from stats_py.arrays import Flags, Floats, Ints
from stats_py.groups import group_total
from stats_py.missing import divide


def thompson_weights(prob_best: Floats, is_active: Flags, floor: Floats, group: Ints) -> Floats:
    """Spread the `floor` share of each group's traffic evenly, and the rest by probability of being best.

    An arm that is not active gets nothing.
    """
    chance = prob_best * is_active
    even = divide(is_active, group_total(is_active, group))
    return floor * even + (1 - floor) * divide(chance, group_total(chance, group))


def regret_avoided(visitors: Floats, shortfall: Floats, is_planned: Flags, group: Ints) -> Floats:
    """Return what each arm would have lost on the further visitors that an even split sends it.

    `shortfall` is how far its mean is from the best arm's.
    """
    even = group_total(visitors, group) * divide(is_planned, group_total(is_planned, group))
    return even * shortfall - visitors * shortfall
