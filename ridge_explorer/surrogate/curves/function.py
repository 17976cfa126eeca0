"""The curve that a Gaussian process predicts, and its derivatives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Array, Indices, as_points
from ridge_explorer.numerics.subspaces import fix_signs, orthonormalise, principal_directions
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.process.covariance import Prior, half_distances, value_covariance

_CHUNK_FLOATS, _STEEPEST, _LEADING = 1 << 17, 300.0, 4
_RUNS_FOR_BASIS, _NEARLY_ALL = 500, 0.99


def bent(points: Array, bends: Array) -> tuple[Array, Array, Array]:
    """(exp(κx) − 1)/κ for each standardised input x, and its derivatives by x and by κ.

    A bend stands in for a logarithm or a power, whichever the runs call for. Past three standard
    deviations it carries on as a straight line. This needs only NumPy.
    """
    bends = np.where(np.abs(bends) < 1e-6, 1e-6, bends)
    near = points.clip(-3, 3)
    slopes, curved = np.exp(bends * near), np.expm1(bends * near) / bends
    beyond = (points - near) * slopes
    return curved + beyond, slopes, (near * slopes - curved) / bends + near * beyond


@dataclass(frozen=True, eq=False)
class CurveFunction:
    """The curve at x has the levels mean + k(u, sites) @ heights @ shapes.

    Here u is (x − centre)/scale with its `bends`, and k is the covariance of `metric`, `linear` and
    `shape`. With a `knee`, the values are knee·sinh(levels), which suits a positive curve that
    spans decades. They are kept between `floor` and `ceiling`.
    """

    centre: Array
    scale: Array
    bends: Array
    sites: Array
    metric: Array
    linear: Array
    noise: float
    shape: float
    dual_weights: Array
    shapes: Array
    mean: Array
    knee: float | None
    floor: float | None
    ceiling: float | None

    @property
    def prior(self) -> Prior:
        return Prior(self.metric, self.linear, self.noise, self.shape, warp=0.0)

    def at_positions(self, positions: Indices) -> CurveFunction:
        return replace(self, shapes=self.shapes[:, positions], mean=self.mean[positions])

    def coordinates(self, points: ArrayLike) -> Array:
        return self._bent(points)[0]

    def predict(self, points: ArrayLike) -> Array:
        """The curve at each row of `points`, shape (runs, positions)."""
        return self.values(self.levels(points))

    def levels(self, points: ArrayLike) -> Array:
        places = self.coordinates(points)
        coefficients = np.empty((len(places), len(self.shapes)))
        for part in _chunks(len(places), len(self.sites)):
            covariances = value_covariance(places[part], self.sites, self.prior)
            coefficients[part] = covariances @ self.dual_weights
        return self.mean + coefficients @ self.shapes

    def values(self, levels: Array) -> Array:
        if self.knee:
            levels = self.knee * np.sinh(levels.clip(-_STEEPEST, _STEEPEST))
        return np.clip(levels, self.floor, self.ceiling)

    def steepness(self, levels: Array) -> Array:
        """The derivative of `values`, were there no floor or ceiling."""
        if not self.knee:
            return np.ones_like(levels)
        return self.knee * np.cosh(levels.clip(-_STEEPEST, _STEEPEST))

    def gradients(self, points: Array, onto: Array) -> Array:
        """The gradients of curve @ onto.T for shapes `onto`, as (runs, shapes, m)."""
        places, slopes, _ = self._bent(points)
        found = np.empty((len(places), len(onto), len(self.centre)))
        for part in _chunks(len(places), len(onto) * max(len(self.sites), len(self.mean)) // 8):
            here, levels = places[part], self.levels(points[part])
            values = self.values(levels)
            free = (values != self.floor) & (values != self.ceiling)
            mixing = (free * self.steepness(levels))[:, None] * onto @ self.shapes.T
            dual_weights = mixing @ self.dual_weights.T
            decay = (1 + half_distances(here, self.sites, self.prior)) ** (-self.shape - 1)
            pulls = dual_weights * decay[:, None]
            towards = pulls @ self.sites - pulls.sum(axis=2)[..., None] * here[:, None]
            found[part] = towards @ self.metric + dual_weights @ self.sites @ self.linear
        return found * (slopes / self.scale)[:, None]

    def slopes(self, points: Array) -> Array:
        """The leading modes' gradients, one under another, to tell which inputs are steep."""
        onto = np.linalg.qr(self.shapes[:_LEADING].T).Q.T
        return self.gradients(points, onto).reshape(-1, len(self.centre))

    def directions(self, points: Array) -> Array:
        """An orthonormal basis (m, n) for nearly all of `slopes`, with the inputs standardised."""
        energies, vectors = principal_directions(self.slopes(points[:_RUNS_FOR_BASIS]) * self.scale)
        count = 1 + np.searchsorted(np.cumsum(energies), _NEARLY_ALL * energies.sum())
        return fix_signs(orthonormalise(vectors[:, :count] / self.scale[:, None]))

    def _bent(self, points: ArrayLike) -> tuple[Array, Array, Array]:
        standard = (as_points(points, len(self.centre)) - self.centre) / self.scale
        return bent(standard.clip(-1e30, 1e30), self.bends)


def _chunks(count: int, floats_each: int) -> Iterator[slice]:
    step = max(1, _CHUNK_FLOATS // max(1, floats_each))
    for start in range(0, count, step):
        checkpoint()
        yield slice(start, start + step)
