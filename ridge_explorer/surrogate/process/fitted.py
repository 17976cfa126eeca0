"""A process fitted on all its directions, and the same on as few of them as will do."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, rms
from ridge_explorer.surrogate.candidate import Candidate
from ridge_explorer.surrogate.gaussian import GaussianRidge
from ridge_explorer.surrogate.process.covariance import Observations, Prior
from ridge_explorer.surrogate.process.posterior import condition, posterior_mean
from ridge_explorer.surrogate.process.tuning import retuned
from ridge_explorer.surrogate.sample import Sample

_RUNS_FOR_TUNING, _RUNS_FOR_CHECKS = 200, 500
_NEGLIGIBLE_CHANGE = 0.15

Relearn = Callable[[Indices, int], tuple[Array, Observations, Prior]]
"""From a fold's training rows and its number to the frame, observations and prior without it."""


@dataclass(frozen=True, eq=False)
class Process:
    """A process of the points of `sample` times `frame`.

    `optimism` is how much larger the honest errors are than the leave-one-out ones.
    """

    sample: Sample
    frame: Array
    prior: Prior
    function: GaussianRidge
    errors: Array
    optimism: float
    relearn: Relearn

    def smallest(self, most: int) -> Candidate:
        """On the fewest directions, up to `most`, that leave the error within about 1%."""
        points = self._points(_RUNS_FOR_CHECKS)
        full, allowed = self.function.predict(points), _NEGLIGIBLE_CHANGE * rms(self.errors)

        def enough(dimension: int) -> bool:
            return rms(full - _restricted(self.function, dimension).predict(points)) <= allowed

        fewer = range(1, min(most, self.frame.shape[1]))
        return self.on(1 + bisect_left(fewer, True, key=enough))

    def on(self, dimension: int) -> Candidate:
        """On the leading directions: the same function, or a new fit if much is lost by that."""
        points, function = self._points(len(self.errors)), _restricted(self.function, dimension)
        lost = self.function.predict(points) - function.predict(points)
        # At the training runs the two go together; at new runs they are independent.
        errors = _resized(self.errors + lost, np.hypot(rms(self.errors), rms(lost)))
        if rms(errors) > 1.1 * rms(self.errors):
            other = self._refitted(function.weights)
            if rms(other.errors) < rms(errors):
                return other
        refit = partial(_refit_restricted, self.relearn, dimension)
        return Candidate(_framed(function, self.frame), errors, refit, self.prior, self.frame)

    def gradient_mismatch(self) -> float:
        """How far the fit's gradients are from the last few given, relative to their size."""
        runs = self.sample.take(np.flatnonzero(self.sample.has_gradient)[-_RUNS_FOR_CHECKS:])
        fitted = self.function.gradient(runs.points @ self.frame) @ self.frame.T
        given = runs.known_gradients
        return rms((fitted - given).ravel()) / (rms(given.ravel()) or 1.0)

    def _points(self, count: int) -> Array:
        return self.sample.points[:count] @ self.frame

    def _refitted(self, basis: Array) -> Candidate:
        """Fitted to the values alone, with what the other directions do as noise."""
        frame, values, old = self.frame @ basis, self.sample.values, self.prior
        points = self.sample.points @ frame
        metric, linear = basis.T @ old.metric @ basis, basis.T @ old.linear @ basis
        start = Prior(metric, linear, max(old.noise, 1e-3), old.shape, old.warp)
        some = Observations.of_values(points[:_RUNS_FOR_TUNING], values[:_RUNS_FOR_TUNING])
        prior = retuned(some, start)
        function, errors = condition(Observations.of_values(points, values), prior)
        errors = errors[: len(self.errors)]
        # The directions came from these runs, so the full fit's flattery is added back, and
        # fewer of them are never credited with a smaller error than all of them.
        hidden = rms(self.errors) * np.sqrt(1 - self.optimism**-2)
        honest = max(np.hypot(rms(errors), hidden), rms(self.errors))
        refit = partial(_refit_on_directions, self.relearn, self.sample, frame, prior)
        return Candidate(_framed(function, frame), _resized(errors, honest), refit, prior, frame)


def turned_towards(basis: Array, reference: Array) -> Array:
    """The orthonormal basis of the same subspace that is nearest to `reference`."""
    left, _, right = np.linalg.svd(basis.T @ reference)
    return basis @ left @ right


def _refit_restricted(relearn: Relearn, dimension: int, rows: Indices, fold: int) -> GaussianRidge:
    frame, seen, prior = relearn(rows, fold)
    return _framed(_restricted(posterior_mean(seen, prior), dimension), frame)


def _refit_on_directions(
    relearn: Relearn, sample: Sample, frame: Array, prior: Prior, rows: Indices, fold: int
) -> GaussianRidge:
    frame = turned_towards(_refit_restricted(relearn, frame.shape[1], rows, fold).weights, frame)
    seen = Observations.of_values(sample.points[rows] @ frame, sample.values[rows])
    return _framed(posterior_mean(seen, prior), frame)


def _restricted(function: GaussianRidge, dimension: int) -> GaussianRidge:
    return function.restricted(function.basis[:, :dimension])


def _framed(function: GaussianRidge, frame: Array) -> GaussianRidge:
    """A function of x @ frame as one of x."""
    return replace(function, centre=np.zeros(len(frame)), weights=frame @ function.weights)


def _resized(errors: Array, size: float) -> Array:
    return errors * (size / (rms(errors) or 1.0))
