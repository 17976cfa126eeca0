"""Total-degree polynomials in the Hermite basis that is orthonormal for standard Gaussians."""

from functools import lru_cache
from math import comb, sqrt

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices


def count_terms(dimension: int, degree: int) -> int:
    return comb(dimension + degree, degree)


class HermiteBasis:
    """All products ψ_α(y) = Π He_αⱼ(yⱼ)/√(αⱼ!) with |α| ≤ degree. Term 0 is the constant.

    Coordinates are (dimension, runs) and evaluations (terms, runs), so that every step works on
    contiguous rows. `powers[t]` is the α of term t.
    """

    def __init__(self, dimension: int, degree: int) -> None:
        self.dimension, self.degree = dimension, degree
        # Each further variable multiplies the terms so far. With those in order of degree, the
        # ones that He_k may multiply are a leading slice.
        powers: list[tuple[int, ...]] = [(k,) for k in range(degree + 1)]
        self._stages: list[tuple[Indices, list[int]]] = []
        for known in range(1, dimension):
            order = np.argsort([sum(alpha) for alpha in powers], kind="stable")
            counts = [count_terms(known, degree - k) for k in range(degree + 1)]
            powers = [(*powers[t], k) for k, count in enumerate(counts) for t in order[:count]]
            self._stages.append((order, counts))
        self.powers: Indices = np.array(powers)
        self.n_terms = len(powers)

        position = {alpha: t for t, alpha in enumerate(powers)}
        self._raised = np.array(
            [
                [position.get((*a[:j], a[j] + 1, *a[j + 1 :]), 0) for a in powers]
                for j in range(dimension)
            ]
        )
        self._factors = np.sqrt(self.powers.T + 1.0) * (self._raised > 0)

    def __call__(self, coordinates: Array) -> Array:
        """Every term at every run, shape (terms, runs)."""
        n_runs = coordinates.shape[1]
        hermite = np.empty((self.degree + 1, self.dimension, n_runs))
        hermite[0], hermite[1:2] = 1.0, coordinates
        for k in range(2, self.degree + 1):
            row = np.multiply(coordinates, hermite[k - 1], out=hermite[k])
            row -= sqrt(k - 1) * hermite[k - 2]
            row *= 1 / sqrt(k)
        terms = hermite[:, 0]
        for j, (order, counts) in enumerate(self._stages, start=1):
            previous, terms = terms, np.empty((sum(counts), n_runs))
            start = counts[0]
            previous.take(order, axis=0, out=terms[:start], mode="clip")
            for k, count in enumerate(counts[1:], start=1):
                np.multiply(terms[:count], hermite[k, j], out=terms[start : start + count])
                start += count
        return terms

    def differentiate(self, coefficients: Array) -> Array:
        """Coefficients of the partial derivatives: (..., terms) to (..., dimension, terms)."""
        return coefficients[..., self._raised] * self._factors

    def differentiate_terms(self, moments: Array) -> Array:
        """Turn sums Σᵢ wᵢ ψ(yᵢ) into Σᵢ wᵢ ∂ⱼψ(yᵢ): (..., terms) to (..., dimension, terms)."""
        result = np.zeros((*moments.shape[:-1], self.dimension, self.n_terms))
        rows = np.arange(self.dimension)[:, None]
        result[..., rows, self._raised] = moments[..., None, :] * self._factors
        return result


hermite_basis = lru_cache(maxsize=128)(HermiteBasis)
