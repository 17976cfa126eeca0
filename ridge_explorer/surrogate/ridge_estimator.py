"""The active subspace from the gradients of a polynomial ridge fitted to the values."""

from functools import cached_property

import numpy as np

from ridge_explorer.errors import TooFewRuns
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.ridge.fit import RidgeFit, fit_ridge
from ridge_explorer.subspace.fitted import ScaledRuns, curved_directions

_MOST_DIRECTIONS = 5
_DEGREES = (2, 3, 5)
_MOST_RUNS = 5000
_ITERATIONS = 12
_CAUTION = 1.5


def _fewest_runs(n_inputs: int) -> int:
    """How many runs the smallest ridge needs."""
    return int(_CAUTION * _unknowns(n_inputs, 1, _DEGREES[0])) + 1


class Ridge:
    """Directions are added while the generalised cross-validation error falls.

    C comes from a fit with one direction more than that, which shows the gap below the last.
    """

    def __init__(self, sample: ScaledRuns) -> None:
        n_runs, m = sample.points.shape
        if n_runs < _fewest_runs(m):
            raise TooFewRuns(
                f"The ridge estimator needs at least {_fewest_runs(m):,} runs for {m:,} inputs, "
                f"and there are {n_runs:,}. Use the linear estimator."
            )
        self._rows = np.linspace(0, n_runs - 1, min(n_runs, _MOST_RUNS)).astype(np.intp)
        self._points, self._values = sample.points[self._rows], sample.values[self._rows]
        self._best = self._best_degree(fit_ridge(self._points, self._values, 1, _DEGREES[0]).basis)
        while self._best.ridge.dimension < _MOST_DIRECTIONS and self._can_widen():
            wider = self._best_degree(self._widened())
            if self._score(wider) > 0.95 * self._score(self._best):
                break
            self._best = wider

    @property
    def rank(self) -> int:
        return self._generous.ridge.dimension

    @property
    def flops(self) -> float:
        unknowns = _unknowns(self._points.shape[1], self.rank, self._generous.ridge.degree)
        return 1e8 + _ITERATIONS * len(self._values) * unknowns * (min(unknowns, 400) + 100.0)

    def predict(self, points: Array) -> Array:
        return self._best.predict(points)

    def factor(self, counts: Array) -> Array:
        drawn = np.repeat(np.arange(len(self._rows)), counts[self._rows].astype(np.intp))
        points, start = self._points[drawn], self._generous.ridge
        fit = fit_ridge(
            points, self._values[drawn], self.rank, start.degree, start=start.basis, iterations=6
        )
        slopes = fit.ridge.gradient(points) @ fit.basis / np.sqrt(len(points))
        return np.linalg.qr(slopes, mode="r") @ fit.basis.T

    @cached_property
    def _generous(self) -> RidgeFit:
        return self._best_degree(self._widened()) if self._can_widen() else self._best

    def _can_widen(self) -> bool:
        m, n = self._best.basis.shape
        return n < m and self._freedom(n + 1, _DEGREES[0]) > 0

    def _widened(self) -> Array:
        errors, basis = self._values - self._best.predict(self._points), self._best.basis
        return np.hstack([basis, curved_directions(self._points, errors, basis, 1)])

    def _best_degree(self, start: Array) -> RidgeFit:
        n, fits = start.shape[1], list[RidgeFit]()
        for degree in _DEGREES:
            if fits and (self._freedom(n, degree) <= 0 or count_terms(n, degree) > 100):
                break
            fit = fit_ridge(
                self._points, self._values, n, degree, start=start, iterations=_ITERATIONS
            )
            fits.append(fit)
            start = fit.basis
        return min(fits, key=self._score)

    def _freedom(self, dimension: int, degree: int) -> float:
        n_runs, m = self._points.shape
        return 1 - _CAUTION * _unknowns(m, dimension, degree) / n_runs

    def _score(self, fit: RidgeFit) -> float:
        error = fit.residuals[-1] / len(self._values) + 1e-14
        return float(error / self._freedom(fit.ridge.dimension, fit.ridge.degree) ** 2)


def _unknowns(n_inputs: int, dimension: int, degree: int) -> int:
    return count_terms(dimension, degree) + dimension * (n_inputs - dimension)
