"""One model fitted to standardised runs, and how such candidates are compared."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, rms
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.process.covariance import Prior
from ridge_explorer.surrogate.transform import Ridge

# The share of a simpler candidate's loss that a more flexible one must get below.
WORTH_IT = 0.97

Refit = Callable[[Indices, int], Ridge]
"""From the positions of the training runs, and the number of the fold left out, to a new fit."""


class Remembered:
    """A `Refit` that fits each fold once, for a model that another candidate builds on."""

    def __init__(self, refit: Refit) -> None:
        self._refit = refit
        self._fits: dict[int, Ridge] = {}

    def __call__(self, rows: Indices, fold: int) -> Ridge:
        if fold not in self._fits:
            self._fits[fold] = self._refit(rows, fold)
        return self._fits[fold]


@dataclass(frozen=True, eq=False)
class Candidate:
    """`errors` estimate the held-out errors of the first runs cheaply, to choose between models.

    A Gaussian process also has its `prior`, which is in the coordinates x @ `frame`.
    """

    function: Ridge
    errors: Array
    refit: Refit
    prior: Prior | None = None
    frame: Array | None = None

    @property
    def is_curved(self) -> bool:
        return not isinstance(self.function, PolynomialRidge) or self.function.degree > 1


def loss(errors: Array) -> float:
    """What candidates are compared by: between the RMS and the mean size, so no one run decides."""
    return float(np.sqrt(rms(errors)) * np.sqrt(np.abs(errors).mean()))


def beats(errors: Array, others: Array, factor: float) -> bool:
    """Whether the loss is under `factor` times the other's, on the runs that both cover."""
    shared = min(len(errors), len(others))
    return loss(errors[:shared]) < factor * loss(others[:shared])
