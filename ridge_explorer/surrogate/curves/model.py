"""A fitted curve: its function, its band, and how it did on held-out runs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, rms
from ridge_explorer.surrogate.curves.function import CurveFunction
from ridge_explorer.surrogate.intervals import error_quantile
from ridge_explorer.surrogate.variance import ProcessVariance
from ridge_explorer.surrogate.verdict import Trust, floored_percent, trust_in

_MOST_SITES = 600


@dataclass(frozen=True, eq=False)
class CurveFold:
    """The function refitted without the runs at positions `held`."""

    function: CurveFunction
    held: Indices


@dataclass(frozen=True, eq=False)
class CurveSurrogate:
    """The error's scale is `widths` (positions,) times the root of the process's variance.

    `scores` are a sample of the held-out errors over their scales, from `n_groups` independent
    groups of runs. `r2` is the held-out R² of all positions together, and `r2_along` of each.
    """

    function: CurveFunction
    widths: Array
    scores: Array
    n_groups: int
    r2: float
    rmse: float
    r2_along: Array
    folds: tuple[CurveFold, ...]

    @property
    def trust(self) -> Trust:
        return trust_in(self.r2, self.n_groups)

    @cached_property
    def variance(self) -> ProcessVariance:
        return variance_of(self.function)

    def predict(self, points: ArrayLike) -> Array:
        """The curve at each row of `points`, shape (runs, positions)."""
        return self.function.predict(points)

    def band(self, points: ArrayLike, level: float = 0.9) -> tuple[Array, Array, Array]:
        """The curves, and lower and upper ends that hold the share `level` of unseen values."""
        levels, widths = self.function.levels(points), self.quantile(level) * self._scales(points)
        values = self.function.values
        return values(levels), values(levels - widths), values(levels + widths)

    def interval(self, points: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        return self.band(points, level)[1:]

    def std(self, points: ArrayLike) -> Array:
        """The standard deviation of the error, shape (runs, positions)."""
        steepness = self.function.steepness(self.function.levels(points))
        return rms(self.scores) * self._scales(points) * steepness

    def quantile(self, level: float) -> float:
        if not 0 < level < 1:
            raise InputError(f"The level must be between 0 and 1, not {level}.")
        return error_quantile(self.scores, level, self.n_groups)

    def trust_sentence(self, label: str) -> str:
        """Whether to trust the predictions of a curve called `label`, in plain words."""
        if not self.function.shapes.any():
            return f"{label} is the same in every run, so there is nothing to predict."
        return (
            f"Predictions are {self.trust}: the model explains {floored_percent(self.r2)} of the "
            f"variation in {label} on held-out runs. It typically misses by {self.rmse:.3g}."
        )

    def _scales(self, points: ArrayLike) -> Array:
        return np.sqrt(self.variance.at(self.function.coordinates(points)))[:, None] * self.widths


def variance_of(function: CurveFunction) -> ProcessVariance:
    """A few hundred of the sites say well enough how far a point is from the runs."""
    sites, m = function.sites[:_MOST_SITES], len(function.centre)
    radius = np.sqrt(np.sum(function.sites**2, axis=1).max()) or 1.0
    parts = function.metric, function.linear, function.noise, function.shape
    return ProcessVariance(np.zeros(m), np.full(m, 1 / radius), np.eye(m), sites, *parts)
