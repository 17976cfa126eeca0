"""The prior covariance of values and directional derivatives, for standardised runs.

    k(x, x′) = 1 + x·linear·x′ + φ(s),   s = (x − x′)·metric·(x − x′),   φ(s) = (1 + s/2α)^−α

The rational quadratic φ runs from many-scaled (small α) to the squared exponential (large α).
The process describes the warped output log(1 + κy)/κ. Its amplitude cancels in every result.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ridge_explorer.numerics.arrays import Array

_BLOCK = 40


@dataclass(frozen=True, eq=False)
class Observations:
    """Values at every point, and `slopes` (runs, k) along `directions` (m, k) at the first few."""

    points: Array
    values: Array
    directions: Array
    slopes: Array

    @classmethod
    def of_values(cls, points: Array, values: Array) -> Observations:
        return cls(points, values, np.empty((points.shape[1], 0)), np.empty((0, 0)))


@dataclass(frozen=True, eq=False)
class Prior:
    """Variances are relative to φ(0). Per direction, slopes have a noise and a common bias."""

    metric: Array
    linear: Array
    noise: float
    shape: float
    warp: float
    slope_noise: Array = field(default_factory=lambda: np.empty(0))
    slope_bias: float = 0.0


def warped(values: Array, warp: float) -> Array:
    return np.log1p(warp * values) / warp if warp else values


def unwarped(levels: Array, warp: float) -> Array:
    return np.expm1(np.minimum(warp * levels, 20.0)) / warp if warp else levels


def half_distances(left: Array, right: Array, prior: Prior) -> Array:
    """s/2α between each row of `left` and each of `right`."""
    metric = prior.metric / (2 * prior.shape)
    pulled = left @ metric
    ratio = (-2 * pulled) @ right.T
    ratio += np.vecdot(pulled, left)[:, None]
    ratio += np.vecdot(right @ metric, right)
    return np.maximum(ratio, 0, out=ratio)


def value_covariance(left: Array, right: Array, prior: Prior) -> Array:
    matrix = half_distances(left, right, prior)
    if prior.noise > 1e-7 * prior.shape:  # log is faster, and the noise hides its rounding errors.
        np.log(np.add(matrix, 1, out=matrix), out=matrix)
    else:
        np.log1p(matrix, out=matrix)
    matrix *= -prior.shape
    np.exp(matrix, out=matrix)
    matrix += (left @ prior.linear) @ right.T
    matrix += 1
    return matrix


def fill_triangle(
    points: Array, prior: Prior, bases: Array, logs: Array, kernel: Array, matrix: Array
) -> None:
    """Write 1 + s/2α, its logarithm, φ and the values' covariance into (runs, runs) arrays.

    Only the upper triangles are sure to be filled, which nearly halves the work. The first three
    may be one array.
    """
    pulled = points @ (prior.metric / (2 * prior.shape))
    sizes, ones = np.vecdot(pulled, points), np.ones(len(points))
    left = np.column_stack([-2 * pulled, sizes + 1, ones])
    right = np.column_stack([points, ones, sizes])
    np.maximum(np.matmul(left, right.T, out=bases), 1, out=bases)
    for start in range(0, len(points), _BLOCK):
        block = np.s_[start : start + _BLOCK, start:]
        np.exp(-prior.shape * np.log(bases[block], out=logs[block]), out=kernel[block])
    np.matmul(np.column_stack([points @ prior.linear, ones]), right[:, :-1].T, out=matrix)
    matrix += kernel
    matrix.flat[:: len(points) + 1] += prior.noise


def cholesky(matrix: Array) -> Array:
    """The lower factor, from the lower triangle, with as little jitter as rounding allows."""
    diagonal, jitter = matrix.diagonal().copy(), 1e-13
    while jitter < 1:
        np.fill_diagonal(matrix, diagonal * (1 + jitter))
        factor, failed = lapack.dpotrf(matrix, lower=True)
        if not failed:
            return factor
        jitter *= 100
    raise FloatingPointError("The covariance is not positive definite.")


class Covariance:
    """The observations' factored covariance: values first, then slopes direction by direction."""

    def __init__(self, seen: Observations, prior: Prior) -> None:
        self.seen, self.prior = seen, prior
        self.stretch = 1 + prior.warp * seen.values
        slopes = seen.slopes / self.stretch[: len(seen.slopes), None]
        self.targets = np.concatenate([warped(seen.values, prior.warp), slopes.T.ravel()])
        self.factor = cholesky(self._matrix())
        self.solution: Array = lapack.dpotrs(self.factor, self.targets, lower=True)[0]

    @cached_property
    def ratio(self) -> Array:
        return half_distances(self.seen.points, self.seen.points, self.prior)

    @cached_property
    def offsets(self) -> Array:
        """Half the derivative of s along each direction, shape (k, runs with slopes, runs)."""
        along = np.ascontiguousarray(
            (self.seen.points @ self.prior.metric @ self.seen.directions).T
        )
        return along[:, : len(self.seen.slopes), None] - along[:, None, :]

    @cached_property
    def slope_metric(self) -> Array:
        return self.seen.directions.T @ self.prior.metric @ self.seen.directions

    def derivatives(self, count: int) -> list[Array]:
        """φ′, φ″ and so on, `count` of them, between the runs with slopes and all runs."""
        ratio, shape = self.ratio[: len(self.seen.slopes)], self.prior.shape
        found = [np.exp(-shape * np.log1p(ratio))]
        for order in range(count):
            found.append(found[-1] / (1 + ratio) * (-(shape + order) / (2 * shape)))
        return found[1:]

    def _matrix(self) -> Array:
        """Filled on and below the diagonal."""
        seen, prior, n = self.seen, self.prior, len(self.seen.values)
        values, scratch = np.empty((n, n)), np.empty((n, n))
        fill_triangle(seen.points, prior, scratch, scratch, scratch, values)
        if not seen.slopes.size:
            return values.T
        sloped, k = seen.slopes.shape
        upper = np.zeros((len(self.targets),) * 2)
        upper[:n, :n] = values
        first, second = self.derivatives(2)
        linear = seen.directions.T @ prior.linear
        mixed = 2 * first * self.offsets + (linear @ seen.points.T)[:, None]
        upper[:n, n:] = mixed.reshape(-1, n).T
        constant = linear @ seen.directions + prior.slope_bias * np.eye(k)
        offsets = np.ascontiguousarray(self.offsets[:, :, :sloped].swapaxes(0, 1))
        for a in range(k):
            block = (-4 * second[:, :sloped] * offsets[:, a])[:, None] * offsets[:, a:]
            block -= first[:, None, :sloped] * (2 * self.slope_metric[a, a:, None])
            block += constant[a, a:, None]
            start = n + a * sloped
            upper[start : start + sloped, start:] = block.reshape(sloped, -1)
        upper.flat[n * (len(upper) + 1) :: len(upper) + 1] += prior.slope_noise.repeat(sloped)
        return upper.T
