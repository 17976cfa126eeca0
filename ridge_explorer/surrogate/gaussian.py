"""A Gaussian process's mean as a function of a few linear combinations of the inputs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Array, as_points
from ridge_explorer.numerics.subspaces import ordered_basis
from ridge_explorer.progress import checkpoint

_CHUNK_FLOATS = 1 << 22


def evaluate(points: np.ndarray, gradient: bool = False, **fields: np.ndarray) -> np.ndarray:
    """The prediction at each row of `points`, or its gradient. This needs only NumPy."""
    f = {name: np.asarray(value, dtype=float) for name, value in fields.items()}
    points = np.atleast_2d(np.asarray(points, dtype=float))
    shape, warp, tilted = f["shape"], f["warp"], len(f["anchors"])
    slope_weights = f["slope_weights"].reshape(tilted, len(f["trend"]))
    # log is three times as fast as log1p, but large weights would magnify its rounding errors.
    delicate = shape * (np.abs(f["dual_weights"]).max() + np.abs(slope_weights).sum()) > 1e4
    step, pieces = max(1, 32768 // len(f["sites"])), []
    for start in range(0, len(points), step):
        y = (points[start : start + step] - f["centre"]) @ f["weights"]
        y = y.clip(-1e30, 1e30)
        z = y @ f["metric"]
        ratio = np.sum(y * z, axis=1)[:, None] + f["sizes"]
        ratio -= 2 * y @ f["sites"].T
        np.divide(np.maximum(ratio, 0, out=ratio), 2 * shape, out=ratio)
        bases = 1 + ratio
        kernel = np.log1p(ratio, out=ratio) if delicate else np.log(bases, out=ratio)
        np.exp(np.multiply(kernel, -shape, out=kernel), out=kernel)
        level = f["offset"] + y @ f["trend"] + kernel @ f["dual_weights"]
        if tilted:
            damped = kernel[:, :tilted] / bases[:, :tilted]
            leaning = (y @ slope_weights.T - f["anchors"]) * damped
            level += leaning.sum(axis=1)
        bent = np.minimum(warp * level, 20.0)
        if gradient:
            pull = kernel * f["dual_weights"]
            slope = f["trend"]
            if tilted:
                pull[:, :tilted] += (1 + 1 / shape) * leaning
                slope = slope + damped @ slope_weights
            pull /= bases
            slope = slope + pull @ f["sites"] - pull.sum(axis=1)[:, None] * z
            factor = f["sd"] * np.exp(bent) * (bent < 20.0)
            pieces.append(factor[:, None] * (slope @ f["weights"].T))
        else:
            pieces.append(f["mean"] + f["sd"] * (np.expm1(bent) / warp if warp else level))
    return np.concatenate(pieces)


@dataclass(frozen=True, eq=False)
class GaussianRidge:
    """f(x) ≈ mean + sd·(exp(warp·t) − 1)/warp, where y = (x − centre) @ weights and

        t  = offset + trend·y + Σⱼ aⱼ·qⱼ^−shape + Σⱼ (bⱼ·y − anchorsⱼ)·qⱼ^−(shape + 1),
        qⱼ = 1 + (y·metric·y − 2 sitesⱼ·y + sizesⱼ)/(2·shape).

    The first sum is over the runs, with the `dual_weights` a. The second is over those whose
    gradients were used, which come first, with the `slope_weights` b.
    `energy` (n, n) is proportional to the mean outer product of the gradient in y.
    """

    centre: Array
    weights: Array
    metric: Array
    sites: Array
    sizes: Array
    dual_weights: Array
    slope_weights: Array
    anchors: Array
    trend: Array
    offset: float
    shape: float
    warp: float
    mean: float
    sd: float
    energy: Array

    @property
    def dimension(self) -> int:
        return self.weights.shape[1]

    @cached_property
    def basis(self) -> Array:
        """(m, n), orthonormal, with its directions in order of the gradient energy along them."""
        return ordered_basis(self.weights, self.energy)

    def fields(self) -> dict[str, Any]:
        """The keyword arguments of `evaluate`: arrays and floats."""
        return {n: getattr(self, n) for n in self.__dataclass_fields__ if n != "energy"}

    def restricted(self, directions: Array) -> GaussianRidge:
        """This function on the plane y = directions @ u, for orthonormal `directions`."""
        return replace(
            self,
            weights=self.weights @ directions,
            metric=directions.T @ self.metric @ directions,
            sites=self.sites @ directions,
            slope_weights=self.slope_weights @ directions,
            trend=self.trend @ directions,
            energy=directions.T @ self.energy @ directions,
        )

    def predict(self, points: ArrayLike) -> Array:
        """The value at each row of `points`, shape (runs,)."""
        return self._evaluate(points, gradient=False)

    def gradient(self, points: ArrayLike) -> Array:
        """The gradient at each row of `points`, shape (runs, m)."""
        return self._evaluate(points, gradient=True)

    def _evaluate(self, points: ArrayLike, gradient: bool) -> Array:
        points = as_points(points, len(self.centre))
        step, pieces = _CHUNK_FLOATS // len(self.sites), []
        for start in range(0, len(points), step):
            checkpoint()
            pieces.append(evaluate(points[start : start + step], gradient, **self.fields()))
        return np.concatenate(pieces)
