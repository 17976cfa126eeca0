"""A polynomial of a few linear combinations of the inputs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Array, as_points
from ridge_explorer.numerics.polynomials import hermite_basis
from ridge_explorer.numerics.subspaces import ordered_basis

_CHUNK_FLOATS = 1 << 21


@dataclass(frozen=True, eq=False)
class PolynomialRidge:
    """f(x) ≈ Σ coefficients[t]·ψₜ((x − centre) @ weights), with ψ the Hermite basis.

    `weights` (m, n) gives coordinates of about unit variance, whatever the inputs' units.
    `energy` (n, n) is proportional to the mean outer product of the gradient in those coordinates.
    """

    centre: Array
    weights: Array
    coefficients: Array
    degree: int
    energy: Array

    @property
    def dimension(self) -> int:
        return self.weights.shape[1]

    @cached_property
    def basis(self) -> Array:
        """(m, n), orthonormal, with its directions in order of the gradient energy along them."""
        return ordered_basis(self.weights, self.energy)

    def predict(self, points: ArrayLike) -> Array:
        """The value at each row of `points`, shape (runs,)."""
        return self._evaluate(self.coefficients, points)

    def gradient(self, points: ArrayLike) -> Array:
        """The gradient at each row of `points`, shape (runs, m)."""
        slopes = hermite_basis(self.dimension, self.degree).differentiate(self.coefficients)
        return (self.weights @ self._evaluate(slopes, points)).T

    def _evaluate(self, coefficients: Array, points: ArrayLike) -> Array:
        points = as_points(points, len(self.centre))
        terms = hermite_basis(self.dimension, self.degree)
        step = _CHUNK_FLOATS // max(terms.n_terms, len(self.centre))
        chunks = (points[start : start + step] for start in range(0, len(points), step))
        return np.concatenate(
            [coefficients @ terms(self.weights.T @ (x - self.centre).T) for x in chunks], axis=-1
        )
