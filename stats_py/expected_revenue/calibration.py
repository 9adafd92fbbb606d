"""Corrections by trial day and segment, learned on later cohorts than the trees were."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.groups import group_sum

SHRINKAGE_TRIALS = 200


@dataclass(frozen=True)
class Calibration:
    """Amounts to add to a prediction on days 1, 2, ..., overall and for each combination of segments."""

    overall: tuple[float, ...]
    cells: tuple[tuple[int, ...], ...]
    by_cell: tuple[tuple[float, ...], ...]

    @classmethod
    def fit(cls, codes: Ints, residuals: Floats) -> Self:
        """Shrink each cell's mean residual (actual less predicted, by trial and day) towards the day's."""
        cells, cell, trials = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
        overall = residuals.mean(axis=0)
        by_cell = (group_sum(residuals, cell) + SHRINKAGE_TRIALS * overall) / (
            trials[:, None] + SHRINKAGE_TRIALS
        )
        return cls(
            tuple(overall.tolist()), tuple(map(tuple, cells.tolist())), tuple(map(tuple, by_cell.tolist()))
        )

    def offsets(self, codes: Ints) -> Floats:
        """Return the corrections by trial and day. A combination not met before gets the overall one."""
        row_of, table = self._lookup
        return table[[row_of.get(tuple(cell), -1) for cell in codes.tolist()]]

    @cached_property
    def _lookup(self) -> tuple[dict[tuple[int, ...], int], Floats]:
        return {cell: row for row, cell in enumerate(self.cells)}, np.array([*self.by_cell, self.overall])
