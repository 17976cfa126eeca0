"""A fitted surrogate: a ridge function, its intervals, and how it did on held-out runs."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Mask, rms
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.intervals import ErrorModel, error_quantile
from ridge_explorer.surrogate.transform import TransformedRidge
from ridge_explorer.surrogate.verdict import Validation

__all__ = ["Surrogate", "rms"]


@dataclass(frozen=True, eq=False)
class Surrogate(TransformedRidge):
    """`errors` are value minus prediction for held-out runs, in the output's units.

    Without an `error_model`, intervals have one width. `validation` is None for a provisional
    model, for one saved by version 0.2, and where there are under three different runs.
    """

    errors: Array
    _: KW_ONLY
    error_model: ErrorModel | None = None
    validation: Validation | None = None

    @property
    def profile(self) -> Literal["polynomial", "gaussian-process"]:
        return "gaussian-process" if self.degree is None else "polynomial"

    @property
    def degree(self) -> int | None:
        return self.function.degree if isinstance(self.function, PolynomialRidge) else None

    @property
    def logged_inputs(self) -> Mask:
        return np.isin(np.arange(len(self.function.centre)), self.transform.logged)

    @property
    def logged_output(self) -> bool:
        return self.transform.logged_output

    def interval(self, points: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """Lower and upper ends that hold the share `level` of unseen runs."""
        quantile = self.quantile(level)
        levels, scales = self._levels_and_scales(points)
        widths = quantile * scales
        return self.transform.values(levels - widths), self.transform.values(levels + widths)

    def quantile(self, level: float) -> float:
        """How many local error scales an interval at this level reaches to each side."""
        if not 0 < level < 1:
            raise InputError(f"The level must be between 0 and 1, not {level}.")
        if self.error_model:
            return error_quantile(self._scores, level, self.error_model.n_groups)
        return error_quantile(self._scores, level, len(self.errors), trusted_level=0.9)

    def std(self, points: ArrayLike) -> Array:
        """The standard deviation of the error at each row of `points`, in the output's units."""
        levels, deviations = self.levels_and_deviations(points)
        return deviations * self.transform.values(levels) if self.logged_output else deviations

    def levels_and_deviations(self, points: ArrayLike) -> tuple[Array, Array]:
        """The prediction and its standard deviation on the ridge function's own scale."""
        levels, scales = self._levels_and_scales(points)
        return levels, rms(self._scores) * scales

    def draw(self, points: ArrayLike, rng: np.random.Generator) -> Array:
        """A plausible true value at each row: the prediction with a held-out error, rescaled."""
        levels, scales = self._levels_and_scales(points)
        return self.transform.values(levels + scales * rng.choice(self._scores, len(levels)))

    def describe(self) -> str:
        kind = "Gaussian process" if self.degree is None else f"Polynomial of degree {self.degree}"
        count = len(self.transform.logged)
        logged = [f"{count} input{'s' * (count > 1)}"] * bool(count)
        logged += ["the output"] * self.logged_output
        suffix = f", in the logarithm of {' and '.join(logged)}" if logged else ""
        return f"{kind} on {self.dimension} direction{'s' * (self.dimension > 1)}{suffix}"

    @property
    def _scores(self) -> Array:
        return self.error_model.scores if self.error_model else self.errors

    def _levels_and_scales(self, points: ArrayLike) -> tuple[Array, Array]:
        coordinates = self.coordinates(points)
        levels = self.function.predict(coordinates)
        if self.error_model is None:
            return levels, np.ones(len(levels))
        return levels, self.error_model.scales(coordinates, levels)
