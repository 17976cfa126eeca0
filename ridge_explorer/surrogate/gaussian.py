"""A Gaussian process's mean as a function of a few linear combinations of the inputs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, as_matrix
from ridge_explorer.progress import checkpoint
from ridge_explorer.ridge.polynomial import PolynomialRidge

_CHUNK_FLOATS = 1 << 22


def evaluate(points: "np.ndarray", gradient: bool = False, **fields: "np.ndarray") -> "np.ndarray":
    """The prediction at each row of `points`, or its gradient. This needs only NumPy."""
    names = "centre weights stretch sites heights tilts trend shape offset warp mean spread"
    centre, weights, stretch, sites, heights, tilts, trend, shape, offset, warp, mean, spread = (
        np.asarray(fields[name], dtype=float) for name in names.split()
    )
    points = np.atleast_2d(np.asarray(points, dtype=float))
    sizes, anchors = np.sum(sites * sites, axis=1), np.sum(sites * tilts, axis=1)
    step, pieces = max(1, 32768 // len(sites)), []
    for start in range(0, len(points), step):
        y = (points[start : start + step] - centre) @ weights
        z = y * stretch
        squares = np.maximum(np.sum(z * z, axis=1)[:, None] + sizes - 2 * z @ sites.T, 0)
        kernel = np.exp(-shape * np.log1p(squares / (2 * shape)))
        damping = 1 / (1 + squares / (2 * shape))
        leaning = (z @ tilts.T - anchors) * damping
        level = offset + y @ trend + np.sum(kernel * (heights + leaning), axis=1)
        bent = np.minimum(warp * level, 20.0)
        if gradient:
            kernel *= damping
            pull = kernel * (heights + (1 + 1 / shape) * leaning)
            slope = pull @ sites - pull.sum(axis=1)[:, None] * z + kernel @ tilts
            factor = spread * np.exp(bent) * (bent < 20.0)
            pieces.append(factor[:, None] * ((trend + slope * stretch) @ weights.T))
        else:
            pieces.append(mean + spread * (np.expm1(bent) / warp if warp else level))
    return np.concatenate(pieces)


@dataclass(frozen=True, eq=False)
class GaussianRidge:
    """f(x) ≈ mean + spread·(exp(warp·t) − 1)/warp, with y = (x − centre) @ weights and

        t = offset + trend·y + Σⱼ (heightsⱼ + tiltsⱼ·∂/∂sitesⱼ) k(stretch∘y, sitesⱼ).

    k is the rational quadratic kernel (1 + r²/(2·shape))^−shape. `energy` (n, n) is proportional
    to the mean outer product of the gradient with respect to y.
    """

    centre: Array
    weights: Array
    stretch: Array
    sites: Array
    heights: Array
    tilts: Array
    trend: Array
    shape: float
    offset: float
    warp: float
    mean: float
    spread: float
    energy: Array

    @property
    def dimension(self) -> int:
        return self.weights.shape[1]

    @cached_property
    def basis(self) -> Array:
        """(m, n), orthonormal, with its directions in order of the gradient energy along them."""
        return PolynomialRidge(self.centre, self.weights, np.zeros(1), 0, self.energy).basis

    def fields(self) -> dict[str, Any]:
        """The keyword arguments of `evaluate`: arrays and floats."""
        return {n: getattr(self, n) for n in self.__dataclass_fields__ if n != "energy"}

    def predict(self, points: ArrayLike) -> Array:
        """The value at each row of `points`, shape (runs,)."""
        return self._evaluate(points, gradient=False)

    def gradient(self, points: ArrayLike) -> Array:
        """The gradient at each row of `points`, shape (runs, m)."""
        return self._evaluate(points, gradient=True)

    def _evaluate(self, points: ArrayLike, gradient: bool) -> Array:
        points = as_matrix(np.atleast_2d(np.asarray(points)), "points")
        if points.shape[1] != len(self.centre):
            raise InputError(f"The fit has {len(self.centre)} inputs, not {points.shape[1]}.")
        step, pieces = _CHUNK_FLOATS // len(self.sites), []
        for start in range(0, len(points), step):
            checkpoint()
            pieces.append(evaluate(points[start : start + step], gradient, **self.fields()))
        return np.concatenate(pieces)
