"""Lesson 9: a physical law is a ridge in the logarithms of its inputs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.differences import complex_step
from ridge_explorer.numerics.subspaces import principal_directions

N_RUNS = 400


@dataclass(frozen=True, eq=False)
class Law:
    """A dimensionless output of physical inputs, which are in SI units."""

    output: str
    inputs: dict[str, float]
    """Each one's symbol and typical value."""
    groups: dict[str, tuple[int, ...]]
    """The exponents of the inputs in each dimensionless group."""
    formula: Callable[[Array], Array]


def _sphere_drag(points: Array) -> Array:
    """White's fit to measured drag coefficients, for Reynolds numbers up to 200,000."""
    density, speed, diameter, viscosity = points.T
    reynolds = density * speed * diameter / viscosity
    return 24 / reynolds + 6 / (1 + np.sqrt(reynolds)) + 0.4


def _pipe_friction(points: Array) -> Array:
    """Haaland's formula for Darcy's friction factor, for Reynolds numbers from 4,000."""
    density, speed, diameter, viscosity, roughness = points.T
    reynolds = density * speed * diameter / viscosity
    return (1.8 * np.log10((roughness / diameter / 3.7) ** 1.11 + 6.9 / reynolds)) ** -2


LAWS = {
    "sphere": Law(
        "Drag coefficient",
        {"ρ": 1000, "V": 0.1, "D": 0.001, "η": 0.001},
        {"Re": (1, 1, 1, -1)},
        _sphere_drag,
    ),
    "pipe": Law(
        "Friction factor",
        {"ρ": 1000, "V": 2, "D": 0.2, "η": 0.001, "e": 4.5e-5},
        {"Re": (1, 1, 1, -1, 0), "(e/D)": (0, 0, -1, 0, 1)},
        _pipe_friction,
    ),
}


@dataclass(frozen=True, eq=False)
class LawRuns:
    law: Law
    values: Array
    eigenvalues: Array
    """As fractions of the first."""
    along: Array
    """Each run's coordinate along the first eigenvector."""
    weights: Array
    """The first eigenvector, scaled so that the first input has weight 1."""

    @property
    def powers(self) -> Array:
        """The powers of the law's groups whose product has exponents nearest to `weights`."""
        return np.linalg.lstsq(self._groups, self.weights)[0].astype(float)

    @property
    def exponents(self) -> Array:
        """The exponents of the inputs in that product."""
        return self._groups @ self.powers

    @property
    def _groups(self) -> Array:
        return np.array(list(self.law.groups.values()), dtype=float).T


def sample_law(law: Law, factor: float, *, logarithms: bool) -> LawRuns:
    """Runs with each input log-uniform, within `factor` times its typical value either way.

    The runs are the same with and without `logarithms`. Only the coordinates differ, and each of
    those is scaled to [−1, 1].
    """
    logged = np.random.default_rng(0).uniform(-1, 1, (N_RUNS, len(law.inputs)))
    typical = np.array(list(law.inputs.values()))
    middle, half_width = (factor + 1 / factor) / 2, (factor - 1 / factor) / 2
    points = logged if logarithms else (factor**logged - middle) / half_width

    def output(x: Array) -> Array:
        return law.formula(typical * (factor**x if logarithms else middle + half_width * x))

    eigenvalues, eigenvectors = principal_directions(complex_step(output, points))
    weights = eigenvectors[:, 0] / eigenvectors[0, 0]
    along = points @ weights / np.linalg.norm(weights)
    return LawRuns(law, output(points), eigenvalues / eigenvalues[0], along, weights)
