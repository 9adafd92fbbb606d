"""Counterfactuals: what a group of stores would have sold without the change.

A method is fitted once to a window and then predicts any number of groups. A group made of donors is
predicted as if those donors had been left out of the fit, which is what makes it a placebo.
"""

from collections.abc import Callable
from typing import Protocol

from stats_py.arrays import Floats, Ints
from stats_py.pilots.methods import neighbours
from stats_py.pilots.methods.ridge import Ridge
from stats_py.pilots.methods.synthetic_control import SyntheticControl
from stats_py.pilots.methods.time_weights import TimeWeights
from stats_py.pilots.window import Window


class Counterfactual(Protocol):
    def predict(self, groups: Ints) -> Floats:
        """Turn groups x stores (rows of the window) into groups x stores x pilot periods."""


METHODS: dict[str, Callable[[Window], Counterfactual]] = {
    "ridge": Ridge,
    "time_weights": TimeWeights,
    "synthetic_control": SyntheticControl,
    "nearest_levels": neighbours.on_levels,
    "nearest_dynamics": neighbours.on_dynamics,
    "nearest_forecast": neighbours.on_forecast,
    "linearized": neighbours.linearized,
}
