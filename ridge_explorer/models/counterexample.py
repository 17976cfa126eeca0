"""Equation (26) of the paper, with its two constants set free."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array


@dataclass(frozen=True)
class Counterexample:
    """f(x₁, x₂) = slope·x₁ + sin(frequency·x₂), for standard Gaussian inputs."""

    slope: float = 5.0
    frequency: float = 10 * np.pi

    def __call__(self, x1: Array, x2: Array) -> Array:
        return self.slope * x1 + np.sin(self.frequency * x2)

    def values(self, points: Array) -> Array:
        return self(*points.T)
