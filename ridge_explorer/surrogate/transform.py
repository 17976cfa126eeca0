"""The logarithms, floor and ceiling that stand between the caller's units and a ridge function."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Array, Indices, as_points
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.gaussian import GaussianRidge

Ridge = PolynomialRidge | GaussianRidge

LARGEST_LOGARITHM = 350.0


@dataclass(frozen=True, eq=False)
class Transform:
    """Which inputs and output a ridge function takes in logarithms, and the output's range.

    The input at position `logged[k]` becomes offsets[k] + scales[k]·log(x − zeros[k]), where
    x − zeros[k] is taken to be at least smallest[k]. The default changes nothing.
    """

    logged: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    zeros: Array = field(default_factory=lambda: np.empty(0))
    smallest: Array = field(default_factory=lambda: np.empty(0))
    scales: Array = field(default_factory=lambda: np.empty(0))
    offsets: Array = field(default_factory=lambda: np.empty(0))
    logged_output: bool = False
    floor: float | None = None
    ceiling: float | None = None

    @property
    def has_logarithms(self) -> bool:
        return self.logged_output or bool(len(self.logged))

    @property
    def attainable_range(self) -> tuple[float, float]:
        """The floor and the ceiling, infinite where there is none."""
        return (
            -np.inf if self.floor is None else self.floor,
            np.inf if self.ceiling is None else self.ceiling,
        )

    def coordinates(self, points: Array) -> Array:
        if not len(self.logged):
            return points
        coordinates = points.copy()
        sizes = np.maximum(points[:, self.logged] - self.zeros, self.smallest)
        coordinates[:, self.logged] = self.offsets + self.scales * np.log(sizes)
        return coordinates

    def derivatives(self, points: Array) -> Array:
        """Each coordinate's derivative with respect to its input, shape (runs, m)."""
        derivatives, sizes = np.ones(points.shape), points[:, self.logged] - self.zeros
        inside = sizes >= self.smallest
        derivatives[:, self.logged] = inside * self.scales / np.maximum(sizes, self.smallest)
        return derivatives

    def levels(self, values: Array) -> Array:
        """The output on the ridge function's own scale."""
        return np.log(values) if self.logged_output else values

    def values(self, levels: Array) -> Array:
        """The inverse of `levels`, kept between the floor and the ceiling."""
        if self.logged_output:
            levels = np.exp(levels.clip(-LARGEST_LOGARITHM, LARGEST_LOGARITHM))
        return levels.clip(*self.attainable_range)


@dataclass(frozen=True, eq=False)
class TransformedRidge:
    """A ridge function that takes and gives the caller's coordinates and units."""

    function: Ridge
    transform: Transform = field(default_factory=Transform, kw_only=True)

    @property
    def dimension(self) -> int:
        return self.function.dimension

    @property
    def basis(self) -> Array:
        """(m, n), orthonormal, in order of gradient energy. Only coordinates @ basis matters."""
        return self.function.basis

    def coordinates(self, points: ArrayLike) -> Array:
        """`points` with each logged input replaced by its logarithm, scaled to the same range."""
        return self.transform.coordinates(as_points(points, len(self.function.centre)))

    def predict(self, points: ArrayLike) -> Array:
        """The value at each row of `points`, shape (runs,)."""
        return self.transform.values(self.function.predict(self.coordinates(points)))

    def gradient(self, points: ArrayLike) -> Array:
        """The gradient at each row of `points`, shape (runs, m)."""
        transform, points = self.transform, as_points(points, len(self.function.centre))
        gradients = self.coordinate_gradient(points)
        return gradients * transform.derivatives(points) if len(transform.logged) else gradients

    def coordinate_gradient(self, points: ArrayLike) -> Array:
        """The output's gradient with respect to `coordinates`, which lies in the basis's span."""
        transform, coordinates = self.transform, self.coordinates(points)
        gradients = self.function.gradient(coordinates)
        if not transform.logged_output and transform.attainable_range == (-np.inf, np.inf):
            return gradients
        values = transform.values(self.function.predict(coordinates))
        free = (transform.attainable_range[0] < values) & (values < transform.attainable_range[1])
        return gradients * (free * values if transform.logged_output else free)[:, None]
