"""What the inputs' densities leave unsaid: the shapes that the runs show, and their dependence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ridge_explorer.data.domain.density import Density
from ridge_explorer.data.domain.ties import Tie
from ridge_explorer.numerics.arrays import Array, Indices

Pair = tuple[int, int, float]
"""The positions of two inputs, and the correlation of their normal scores."""


@dataclass(frozen=True)
class Joint:
    """`shown` holds, by position, the marginals that `n_runs` runs show for inputs with no bounds.

    `correlations` set a Gaussian copula, and are `stated` by the user or else those of the runs.
    Derived inputs follow from others by their `ties`, whatever their own densities say.
    """

    shown: tuple[tuple[int, Density], ...] = ()
    correlations: tuple[Pair, ...] = ()
    stated: bool = False
    ties: tuple[Tie, ...] = ()
    n_runs: int = 0

    @cached_property
    def correlated(self) -> Indices:
        """The positions of the inputs in the copula."""
        return np.unique([pair[:2] for pair in self.correlations]).astype(np.intp)

    @property
    def estimated(self) -> bool:
        """Whether a tail or a correlation is known only as well as the runs can show it."""
        return any(d.tailed for _, d in self.shown) or bool(self.correlations and not self.stated)

    def matrix(self, positions: Indices) -> Array:
        """The correlations among these inputs."""
        matrix, place = np.eye(len(positions)), {k: j for j, k in enumerate(positions.tolist())}
        for first, second, value in self.correlations:
            if first in place and second in place:
                matrix[place[first], place[second]] = matrix[place[second], place[first]] = value
        return matrix

    def correlate(self, scores: Array) -> Array:
        """Independent standard normal scores (runs, inputs) with the copula's correlation."""
        if not self.correlations:
            return scores
        mixed = scores.copy()
        mixed[:, self.correlated] = scores[:, self.correlated] @ self._factor.T
        return mixed

    @cached_property
    def _factor(self) -> Array:
        return np.linalg.cholesky(self.matrix(self.correlated)).astype(float)
