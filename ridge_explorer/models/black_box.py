"""A user's function of one point, with gradients by finite differences."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array

# In normalised units. It balances rounding against the second-order formulas' truncation.
_STEP = 1e-5


@dataclass(frozen=True, eq=False)
class BlackBox:
    function: Callable[[Array], float]
    domain: Domain
    gradients: bool

    def evaluate(self, points: Array) -> tuple[Array, Array]:
        """Values (runs,) and gradients (runs, m), or (runs, 0) when none are wanted."""
        values = np.array([self._value(point) for point in points])
        if not self.gradients:
            return values, np.empty((len(points), 0))
        return values, np.array([self._gradient(*run) for run in zip(points, values, strict=True)])

    def _value(self, point: Array) -> float:
        levels = self.domain.categorical.any()
        given = np.array([*self.domain.decode(point).values()], object) if levels else point.copy()
        result = np.asarray(self.function(given))
        if result.size != 1 or result.dtype.kind not in "biuf":
            raise ValueError(f"the function must return one real number, not {result!s:.60}")
        return float(result.item())

    def _gradient(self, point: Array, value: float) -> list[float]:
        steps = np.maximum(_STEP * self.domain.jacobian(point), np.spacing(np.abs(point)))
        steps = (point + steps) - point  # The steps that floating point can really take.
        return [self._slope(point, value, index, step) for index, step in enumerate(steps)]

    def _slope(self, point: Array, value: float, index: int, step: float) -> float:
        """A central difference, or beside a bound a one-sided one of the same order."""

        def rise(distance: float) -> float:
            moved = point.copy()
            moved[index] += distance
            return self._value(moved) - value

        lower, upper = self.domain.densities[index].support
        if lower <= point[index] - step and point[index] + step <= upper:
            return (rise(step) - rise(-step)) / (2 * step)
        inwards = step if point[index] - step < lower else -step
        return (4 * rise(inwards) - rise(2 * inwards)) / (2 * inwards)
