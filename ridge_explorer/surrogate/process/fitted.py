"""A process fitted on all its directions, and the same on as few of them as will do."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.gaussian import GaussianRidge
from ridge_explorer.surrogate.model import Surrogate, rms
from ridge_explorer.surrogate.process.covariance import Observations, Prior
from ridge_explorer.surrogate.process.posterior import condition
from ridge_explorer.surrogate.process.tuning import retuned
from ridge_explorer.surrogate.sample import Sample

_RUNS_FOR_TUNING, _RUNS_FOR_CHECKS = 200, 500
_NEGLIGIBLE_CHANGE = 0.15


@dataclass(frozen=True, eq=False)
class Process:
    """A process fitted to `seen`, whose points are the runs' times `frame`.

    `optimism` is how much larger the honest errors are than the leave-one-out ones.
    """

    frame: Array
    seen: Observations
    prior: Prior
    function: GaussianRidge
    errors: Array
    optimism: float

    def smallest(self, most: int) -> Surrogate:
        """On the fewest directions, up to `most`, that leave the error within about 1%."""
        points = self.seen.points[:_RUNS_FOR_CHECKS]
        full, allowed = self.function.predict(points), _NEGLIGIBLE_CHANGE * rms(self.errors)

        def enough(dimension: int) -> bool:
            return rms(full - self._restricted(dimension).predict(points)) <= allowed

        fewer = range(1, min(most, self.frame.shape[1]))
        return self.on(1 + bisect_left(fewer, True, key=enough))

    def on(self, dimension: int) -> Surrogate:
        """On the leading directions: the same function, or a new fit if much is lost by that."""
        points, function = self.seen.points[: len(self.errors)], self._restricted(dimension)
        lost = self.function.predict(points) - function.predict(points)
        # At the training runs the two go together; at new runs they are independent.
        errors = _resized(self.errors + lost, np.hypot(rms(self.errors), rms(lost)))
        if rms(errors) > 1.1 * rms(self.errors):
            other, other_errors = self._refitted(function.weights)
            if rms(other_errors) < rms(errors):
                function, errors = other, other_errors
        weights = self.frame @ function.weights
        return Surrogate(replace(function, centre=np.zeros(len(weights)), weights=weights), errors)

    def gradient_mismatch(self, sample: Sample) -> float:
        """How far the fit's gradients are from the last few given, relative to their size."""
        rows = np.flatnonzero(sample.has_gradient)[-_RUNS_FOR_CHECKS:]
        fitted = self.function.gradient(self.seen.points[rows]) @ self.frame.T
        given = sample.known_gradients[-_RUNS_FOR_CHECKS:]
        return rms((fitted - given).ravel()) / (rms(given.ravel()) or 1.0)

    def _restricted(self, dimension: int) -> GaussianRidge:
        return self.function.restricted(self.function.basis[:, :dimension])

    def _refitted(self, basis: Array) -> tuple[GaussianRidge, Array]:
        """Fitted to the values alone, with what the other directions do as noise."""
        points, values, old = self.seen.points @ basis, self.seen.values, self.prior
        metric, linear = basis.T @ old.metric @ basis, basis.T @ old.linear @ basis
        start = Prior(metric, linear, max(old.noise, 1e-3), old.shape, old.warp)
        some = Observations.of_values(points[:_RUNS_FOR_TUNING], values[:_RUNS_FOR_TUNING])
        function, errors = condition(Observations.of_values(points, values), retuned(some, start))
        errors = errors[: len(self.errors)]
        # The directions came from these runs, so the full fit's flattery is added back, and
        # fewer of them are never credited with a smaller error than all of them.
        hidden = rms(self.errors) * np.sqrt(1 - self.optimism**-2)
        honest = max(np.hypot(rms(errors), hidden), rms(self.errors))
        return replace(function, centre=np.zeros(len(basis)), weights=basis), _resized(
            errors, honest
        )


def _resized(errors: Array, size: float) -> Array:
    return errors * (size / (rms(errors) or 1.0))
