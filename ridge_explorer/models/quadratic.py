"""The talk's quadratic xᵀAx/2 on [−1, 1]¹⁰, for which C = A²/3."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.subspaces import fix_signs, random_basis

N_INPUTS = 10


@dataclass(frozen=True, eq=False)
class Quadratic:
    """Given by the eigenvalues of its C. All quadratics share one set of eigenvectors."""

    title: str
    eigenvalues: Array

    @cached_property
    def eigenvectors(self) -> Array:
        return fix_signs(random_basis(N_INPUTS, N_INPUTS, np.random.default_rng(0)))

    @cached_property
    def matrix(self) -> Array:
        return (self.eigenvectors * np.sqrt(3 * self.eigenvalues)) @ self.eigenvectors.T

    @cached_property
    def lipschitz(self) -> float:
        """The largest ‖∇f‖. A norm is convex, so that is at a corner of the cube."""
        corners = np.array(list(product((-1.0, 1.0), repeat=N_INPUTS)))
        return float(np.linalg.norm(self.gradients(corners), axis=1).max())

    def values(self, points: Array) -> Array:
        return np.vecdot(points, self.gradients(points)) / 2

    def gradients(self, points: Array) -> Array:
        return points @ self.matrix

    def evaluate(self, points: Array) -> tuple[Array, Array]:
        return self.values(points), self.gradients(points)


# In each, the first six eigenvalues span eight decades.
_INDEX = np.arange(N_INPUTS)
QUADRATICS = {
    "decay": Quadratic("Steady decay", 10.0 ** (3 - 1.6 * _INDEX)),
    "gap1": Quadratic("Gap after 1", 10.0 ** (3 - _INDEX - 3 * (_INDEX >= 1))),
    "gap3": Quadratic("Gap after 3", 10.0 ** (3 - _INDEX - 3 * (_INDEX >= 3))),
}
