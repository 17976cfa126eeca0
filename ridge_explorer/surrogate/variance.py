"""How a model's error variance grows away from its runs, up to a constant factor."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import blas

from ridge_explorer.numerics.arrays import Array, Mask
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.process.covariance import Prior, cholesky, value_covariance

_CHUNK = 500


@dataclass(frozen=True, eq=False)
class PolynomialVariance:
    """One plus the leverage of a polynomial ridge, as if its runs were spread evenly.

    With d = x − centre, that is 1 + ‖d @ along‖^(2·degree) + ‖d · across‖². The first term comes
    from the coefficients, and the second from the directions.
    """

    centre: Array
    along: Array
    across: Array
    degree: int

    def at(self, coordinates: Array) -> Array:
        offsets = coordinates - self.centre
        squares = np.sum((offsets @ self.along) ** 2, axis=1).clip(max=1e10)
        return 1 + squares**self.degree + np.sum((offsets * self.across) ** 2, axis=1)


@dataclass(frozen=True, eq=False)
class ProcessVariance:
    """A Gaussian process's posterior variance, noise included, given values at `sites`.

    Sites are in the coordinates (x − centre) @ weights, and the last four fields are those of its
    `Prior`. The prior is itself unsure outside the runs, so the variance is multiplied by
    ‖(x − centre) · across‖² where that is over 1.
    """

    centre: Array
    across: Array
    weights: Array
    sites: Array
    metric: Array
    linear: Array
    noise: float
    shape: float

    def at(self, coordinates: Array) -> Array:
        places, pieces = (coordinates - self.centre) @ self.weights, []
        for start in range(0, len(places), _CHUNK):
            checkpoint()
            some = places[start : start + _CHUNK]
            cross = value_covariance(some, self.sites, self._prior).T
            known = blas.dtrsm(1.0, self.factor, cross, lower=True, overwrite_b=True)
            pieces.append(2 + np.vecdot(some @ self.linear, some) - np.sum(known**2, axis=0))
        outside = np.sum(((coordinates - self.centre) * self.across) ** 2, axis=1).clip(min=1)
        return outside * (np.maximum(np.concatenate(pieces), 0) + self.noise)

    def given(self, kept: Mask) -> ProcessVariance:
        """The variance with only some of the sites."""
        return replace(self, sites=self.sites[kept])

    @cached_property
    def _prior(self) -> Prior:
        return Prior(self.metric, self.linear, self.noise, self.shape, warp=0.0)

    @cached_property
    def factor(self) -> Array:
        among = value_covariance(self.sites, self.sites, self._prior)
        return cholesky(among + self.noise * np.eye(len(among)))


Variance = PolynomialVariance | ProcessVariance
