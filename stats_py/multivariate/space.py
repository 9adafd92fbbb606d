"""The combinations of a multivariate test, and how the factor model codes them."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stats_py.arrays import Floats, Ints

Term = tuple[int, ...]
"""The factors of a main effect or an interaction."""


@dataclass(frozen=True)
class Space:
    """Factors with the given numbers of levels. A cell is a row of level numbers, one per factor.

    Coefficients are sum-coded: the first is the mean of all cells, and a factor's effects add up to 0.
    """

    level_counts: tuple[int, ...]
    has_interactions: bool = False

    @property
    def size(self) -> int:
        return math.prod(self.level_counts)

    @cached_property
    def terms(self) -> dict[Term, slice]:
        """Where each term's coefficients are. A factor with one level has none."""
        factors = [factor for factor, count in enumerate(self.level_counts) if count > 1]
        pairs = itertools.combinations(factors, 2) if self.has_interactions else ()
        terms, start = {}, 1
        for term in [*((factor,) for factor in factors), *pairs]:
            width = math.prod(self.level_counts[factor] - 1 for factor in term)
            terms[term], start = slice(start, start + width), start + width
        return terms

    @property
    def parameter_count(self) -> int:
        return max((columns.stop for columns in self.terms.values()), default=1)

    def all_cells(self) -> Ints:
        return np.array(list(np.ndindex(self.level_counts)))

    def random_cells(self, count: int, random: np.random.Generator) -> Ints:
        return random.integers(self.level_counts, size=(count, len(self.level_counts)))

    def coding(self, term: Term) -> Floats:
        """Return the matrix from a term's coefficients to its effects, with an axis for each factor."""
        counts = [self.level_counts[factor] for factor in term]
        matrix: NDArray[np.floating] = np.ones((1, 1))
        for count in counts:
            matrix = np.kron(matrix, np.vstack([np.eye(count - 1), -np.ones(count - 1)]))
        return matrix.reshape(*counts, -1).astype(float)

    def matrix(self, cells: Ints) -> Floats:
        """Return the model's row for each cell."""
        columns = [self.coding(term)[tuple(cells[:, term].T)] for term in self.terms]
        return np.hstack([np.ones((len(cells), 1)), *columns])
