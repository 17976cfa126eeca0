"""Lessons 1 and 2: every direction in the plane, as a ridge direction for one function."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.numerics.differences import complex_step
from ridge_explorer.numerics.quadrature import Rule, gaussian_trapezoid
from ridge_explorer.numerics.subspaces import principal_directions
from ridge_explorer.theory.ridge_error import Bivariate, conditional_mean, ridge_error

CLOUD = np.random.default_rng(0).standard_normal((400, 2))
ALONG = np.linspace(-3, 3, 601)


@dataclass(frozen=True, eq=False)
class Sweep:
    """R at equally spaced angles from 0° to 180°. Every angle here is in degrees."""

    function: Bivariate
    rule: Rule
    errors: Array
    eigenvalues: Array
    active: float

    @cached_property
    def angles(self) -> Array:
        return np.linspace(0, 180, len(self.errors))

    @property
    def optimum(self) -> int:
        return whole_degrees(self.angles[self.errors.argmin()])

    @property
    def has_direction(self) -> bool:
        """Whether any direction is better than another."""
        return bool(np.ptp(self.errors) > 1e-6 * self.errors.max())

    def error(self, angle: float) -> float:
        return float(np.interp(angle, self.angles, self.errors))

    def shadow(self, angle: float) -> tuple[Array, Array, Array]:
        """The cloud's coordinates along the direction, its values, and μ at `ALONG`."""
        alpha = np.radians(angle)
        mean = conditional_mean(self.function, alpha, ALONG, self.rule)
        return CLOUD @ [np.cos(alpha), np.sin(alpha)], self.function(*CLOUD.T), mean

    def descent(self, angle: float) -> Array:
        """The angles passed when stepping downhill from `angle` until neither neighbour is."""
        path = [round(angle / self.angles[1]) % len(self._downhill)]
        while self._downhill[path[-1]] != path[-1]:
            path.append(self._downhill[path[-1]])
        return self.angles[path]

    @cached_property
    def basin(self) -> Mask:
        """Which of `angles` descend to the same place as the active direction."""
        ends = self._downhill
        for _ in range(len(ends).bit_length()):
            ends = ends[ends]
        return self.angles[np.append(ends, ends[0])] == self.descent(self.active)[-1]

    @cached_property
    def _downhill(self) -> Indices:
        """Each angle's lowest neighbour, or itself. 180° is 0° again."""
        count = len(self.errors) - 1
        neighbours = (np.arange(count)[:, None] + np.array([0, -1, 1], dtype=np.intp)) % count
        return neighbours[np.arange(count), self.errors[neighbours].argmin(axis=1)]


def whole_degrees(angle: float) -> int:
    """From 0 to 179, since the direction at 180° is the one at 0°."""
    return round(angle) % 180


def _ridge(x1: Array, x2: Array) -> Array:
    along = 0.8 * x1 + 0.6 * x2
    return along + np.sin(2 * along)


def _near_ridge(x1: Array, x2: Array) -> Array:
    return _ridge(x2, -x1) + 0.2 * (0.8 * x1 + 0.6 * x2) ** 2


def _bowl(x1: Array, x2: Array) -> Array:
    return x1**2 + x2**2


SHAPES: dict[str, Bivariate] = {"ridge": _ridge, "near": _near_ridge, "bowl": _bowl}


@cache
def shape_sweep(name: str) -> Sweep:
    """The sweep of one of `SHAPES`, with C from quadrature of its gradient."""
    function, rule = SHAPES[name], gaussian_trapezoid(0.25, 8)
    nodes = np.column_stack([axis.ravel() for axis in np.meshgrid(rule.nodes, rule.nodes)])
    weights = np.outer(rule.weights, rule.weights).reshape(-1, 1) * len(nodes)
    gradients = complex_step(lambda points: function(*points.T), nodes)
    eigenvalues, eigenvectors = principal_directions(np.sqrt(weights) * gradients)
    active = np.degrees(np.arctan2(eigenvectors[1, 0], eigenvectors[0, 0])) % 180
    errors = ridge_error(function, np.radians(np.arange(181)))
    return Sweep(function, rule, errors, eigenvalues, float(active))
