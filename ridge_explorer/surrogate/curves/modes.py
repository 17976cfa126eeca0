"""Proper orthogonal decomposition: curves as their mean plus a few shapes."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.subspaces import fix_signs
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.standard import mean_of

_FAINT, _MOST_MODES, _MOST_RUNS = 1e-6, 60, 1_000


@dataclass(frozen=True, eq=False)
class Modes:
    """A curve is about mean + coefficients @ shapes.

    The `shapes` (modes, positions) are orthonormal, and `sizes` are the standard deviations of
    their coefficients. `shares` are their parts of all the variance. Curves that never change have
    one shape, of size zero.
    """

    mean: Array
    shapes: Array
    sizes: Array
    shares: Array

    @classmethod
    def of(cls, curves: Array) -> Modes:
        """The shapes come from the smaller Gram matrix, so that long curves take little memory."""
        mean = mean_of(curves)
        some = curves[:: -(-len(curves) // _MOST_RUNS)] - mean
        scale = max(some.max(), -some.min())
        if not scale:
            return cls(mean, np.eye(1, len(mean)), np.zeros(1), np.zeros(1))
        some /= scale
        checkpoint()
        wide = len(some) < len(mean)
        energies, vectors = np.linalg.eigh(some @ some.T if wide else some.T @ some)
        kept = np.flatnonzero(energies > _FAINT**2 * energies[-1])[::-1][:_MOST_MODES]
        shapes = np.linalg.qr(some.T @ vectors[:, kept]).Q if wide else vectors[:, kept]
        sizes = scale * np.sqrt(energies[kept] / len(some))
        return cls(mean, fix_signs(shapes).T, sizes, energies[kept] / energies.clip(0).sum())

    def coefficients(self, curves: Array) -> Array:
        """(runs, modes), each in units of its own size."""
        return (curves - self.mean) @ self.shapes.T / np.where(self.sizes, self.sizes, 1.0)

    def enough(self, share: float) -> int:
        """The fewest modes that hold this share of the variance, or else all of them."""
        return min(1 + int(np.searchsorted(np.cumsum(self.shares), share)), len(self.shares))
