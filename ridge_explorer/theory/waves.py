"""Sums of plane waves: Lipschitz functions whose Gaussian averages all have closed forms."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.subspaces import orthonormalise


@dataclass(frozen=True, eq=False)
class Waves:
    """f(x) = Σ amplitudes[j]·sin(vectors[j]·x + phases[j]), for standard Gaussian x."""

    amplitudes: Array
    vectors: Array
    phases: Array

    @property
    def lipschitz(self) -> float:
        return float(np.abs(self.amplitudes) @ np.linalg.norm(self.vectors, axis=1))

    def values(self, points: Array) -> Array:
        return np.sin(points @ self.vectors.T + self.phases) @ self.amplitudes

    def gradients(self, points: Array) -> Array:
        return (np.cos(points @ self.vectors.T + self.phases) * self.amplitudes) @ self.vectors

    def gradient_matrix(self) -> Array:
        """C of equation (22)."""
        slopes = self.amplitudes[:, None] * self.vectors
        return slopes.T @ _mean_products(self.vectors, self.phases + np.pi / 2) @ slopes

    def conditional_mean(self, basis: Array) -> Waves:
        """μ of equation (7). Averaging across the subspace damps each wave and projects it."""
        inside = self.vectors @ basis @ basis.T
        damping = np.exp(-np.sum((self.vectors - inside) ** 2, axis=1) / 2)
        return Waves(self.amplitudes * damping, inside, self.phases)

    def mean_square(self) -> float:
        return float(self.amplitudes @ _mean_products(self.vectors, self.phases) @ self.amplitudes)

    def ridge_error(self, basis: Array) -> float:
        """R of equation (11). μ is an orthogonal projection of f, so Pythagoras applies."""
        return max(0.0, self.mean_square() - self.conditional_mean(basis).mean_square()) / 2

    def grassmann_gradient(self, basis: Array) -> Array:
        """(m − n, n): R's slope as each direction turns towards each one of the complement.

        Turning a subspace turns its complement alike, so its norm is that of equation (18).
        """
        n, step = basis.shape[1], 1e-4
        complement = orthonormalise(basis, complete=True)[:, n:]

        def slope(turn: Array) -> float:
            ahead, behind = (self.ridge_error(orthonormalise(basis + t)) for t in (turn, -turn))
            return (ahead - behind) / (2 * step)

        return np.array([[slope(step * np.outer(v, e)) for e in np.eye(n)] for v in complement.T])


def _mean_products(vectors: Array, phases: Array) -> Array:
    """E[sin(kᵢ·x + φᵢ)·sin(kⱼ·x + φⱼ)] for every pair."""
    inner = vectors @ vectors.T
    lengths = np.add.outer(inner.diagonal(), inner.diagonal()) / 2
    apart = np.exp(inner - lengths) * np.cos(np.subtract.outer(phases, phases))
    return (apart - np.exp(-inner - lengths) * np.cos(np.add.outer(phases, phases))) / 2
