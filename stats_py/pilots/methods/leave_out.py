"""Ridge regression across stores, from which any group of stores can be removed without refitting."""

from dataclasses import dataclass

import numpy as np

from stats_py.arrays import Floats, Ints


@dataclass(frozen=True)
class Fit:
    """Residuals of every store, and a root of the hat matrix: zero for stores that were not fitted."""

    residuals: Floats
    hat_root: Floats
    root_weights: Floats

    def leave_one_out(self) -> Floats:
        return self.residuals / (1 - np.einsum("ij,ij->i", self.hat_root, self.hat_root))[:, None]

    def leave_out(self, groups: Ints) -> Floats:
        """Return the residuals each group would have had in a fit without it: (I - H_gg)^-1 r_g."""
        root, scale = self.hat_root[groups], self.root_weights[groups][..., None]
        residuals = self.residuals[groups] * scale
        stores, rank = root.shape[1:]
        if stores <= rank:
            return np.linalg.solve(np.eye(stores) - root @ root.mT, residuals) / scale
        # Woodbury's identity keeps the system small when the group is large.
        return (
            residuals + root @ np.linalg.solve(np.eye(rank) - root.mT @ root, root.mT @ residuals)
        ) / scale


class Factorisation:
    """One eigendecomposition of the donors' features, shared by every penalty, target and placebo.

    The first `donors` rows are fitted, with an unpenalised intercept; any later rows are only predicted.
    """

    def __init__(self, features: Floats, donors: int, weights: Floats | None = None) -> None:
        weights = np.ones(len(features)) if weights is None else weights / weights[:donors].mean()
        self._root_weights = np.sqrt(weights)
        self._fitted_weights = np.where(np.arange(len(features)) < donors, weights, 0.0)
        self._donors = donors
        centred = features - self._fitted_weights @ features / donors
        scaled = centred[:donors] * self._root_weights[:donors, None]
        spread, directions = np.linalg.eigh(scaled.T @ scaled)
        self.mean_diagonal = float(spread.mean())
        # The floor drops rounding noise, which is all there is when the stores move exactly alike.
        kept = spread > 1e-12 * max(spread[-1], 1.0)
        self._spread, self._scores = spread[kept], centred @ directions[:, kept]

    def fit(self, targets: Floats, penalty: float) -> Fit:
        intercept = np.full(len(targets), self._donors**-0.5)
        basis = np.column_stack([intercept, self._scores / np.sqrt(self._spread + penalty)])
        residuals = targets - basis @ (basis.T @ (targets * self._fitted_weights[:, None]))
        basis *= np.sqrt(self._fitted_weights)[:, None]
        return Fit(residuals, basis, self._root_weights)
