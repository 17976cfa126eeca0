"""A fitted surrogate: a ridge function, and the held-out errors that say how far to trust it."""

from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.gaussian import GaussianRidge


@dataclass(frozen=True, eq=False)
class Surrogate:
    """`errors` are value minus prediction, in the output's units, each with its run left out."""

    function: PolynomialRidge | GaussianRidge
    errors: Array

    @property
    def profile(self) -> Literal["polynomial", "gaussian-process"]:
        return "gaussian-process" if self.degree is None else "polynomial"

    @property
    def dimension(self) -> int:
        return self.function.dimension

    @property
    def degree(self) -> int | None:
        return self.function.degree if isinstance(self.function, PolynomialRidge) else None

    @property
    def basis(self) -> Array:
        """(m, n), orthonormal, in order of gradient energy. Only x @ basis affects predictions."""
        return self.function.basis

    def predict(self, points: ArrayLike) -> Array:
        """The value at each row of `points`, shape (runs,)."""
        return self.function.predict(points)

    def gradient(self, points: ArrayLike) -> Array:
        """The gradient at each row of `points`, shape (runs, m)."""
        return self.function.gradient(points)

    def interval(self, points: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """Lower and upper ends that hold the share `level` of unseen runs like the training runs.

        The half-width is the conformal quantile of the held-out errors' sizes.
        """
        if not 0 < level < 1:
            raise InputError(f"The level must be between 0 and 1, not {level}.")
        rank = min(len(self.errors), ceil(level * (len(self.errors) + 1))) - 1
        width = np.partition(np.abs(self.errors), rank)[rank]
        predicted = self.predict(points)
        return predicted - width, predicted + width

    def describe(self) -> str:
        kind = "Gaussian process" if self.degree is None else f"Polynomial of degree {self.degree}"
        return f"{kind} on {self.dimension} direction{'s' * (self.dimension > 1)}"


def rms(errors: Array) -> float:
    """The root mean square, without overflow or underflow."""
    return float(np.hypot.reduce(errors) / np.sqrt(len(errors)))


def loss(errors: Array) -> float:
    """What candidates are compared by: between the RMS and the mean size, so no one run decides."""
    return float(np.sqrt(rms(errors) * np.abs(errors).mean()))
