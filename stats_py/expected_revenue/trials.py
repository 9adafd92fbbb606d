"""Trials and what they did, day by day."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stats_py.arrays import Floats, Ints


@dataclass(frozen=True)
class Trials:
    """Trials numbered from 0, and their activity as rows sorted by trial.

    A signal is anything that can happen in a trial, such as one kind of event. Day d is the d-th span of
    24 hours from the start; day 0 is the time before it. Rows for one trial, signal and day add up.
    """

    segments: NDArray[np.object_]  # text, one row per trial and one column per segment
    signals: tuple[str, ...]
    trial: Ints
    signal: Ints  # position in `signals`
    day: Ints
    events: Floats
    value: Floats

    def __len__(self) -> int:
        return len(self.segments)

    def between(self, start: int, stop: int) -> Self:
        """Return the trials from `start` up to `stop`, numbered from 0 again."""
        bounds = np.array([start, stop], dtype=self.trial.dtype)
        rows = slice(*np.searchsorted(self.trial, bounds))
        return type(self)(
            self.segments[start:stop],
            self.signals,
            self.trial[rows] - start,
            self.signal[rows],
            self.day[rows],
            self.events[rows],
            self.value[rows],
        )

    def batches(self, size: int = 1000) -> Iterator[tuple[slice, Self]]:
        """Yield runs of trials small enough to lay out day by day, each with its place in the whole."""
        for start in range(0, len(self), size):
            yield slice(start, start + size), self.between(start, start + size)
