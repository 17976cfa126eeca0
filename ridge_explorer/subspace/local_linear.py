"""The active subspace from the slopes of planes fitted around some of the runs."""

from functools import cached_property

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.progress import checkpoint
from ridge_explorer.subspace.fitted import ScaledRuns
from ridge_explorer.subspace.linear import Linear, fit_plane

_MOST_CENTRES = 200
_FLOPS = 1e9
_SHRINKAGE = 1e-3


class LocalLinear:
    """C is the mean outer product of local slopes, each shrunk a little towards the global one.

    A replicate counts the runs of each neighbourhood anew, so repeats never crowd others out.
    """

    def __init__(self, sample: ScaledRuns) -> None:
        n_runs, m = sample.points.shape
        self._sample, self._linear = sample, Linear(sample)
        self._size = min(max(4 * (m + 1), int(np.sqrt(n_runs))), max(m + 2, n_runs // 2), n_runs)
        each = 6e5 + self._size * m * (min(m, self._size) + 100.0)
        n_centres = min(n_runs, _MOST_CENTRES, max(10, int(_FLOPS / each)))
        if self._size == n_runs:
            n_centres = 1
        self._centres = np.linspace(0, n_runs - 1, n_centres).astype(np.intp)
        self.rank = min(m, n_centres, n_runs // self._size)
        self.flops = n_centres * each + self._linear.flops

    def predict(self, points: Array) -> Array:
        """The value at each point of the plane around the nearest centre."""
        linear, everyone = self._linear, np.ones(len(self._sample.values))
        planes = [self._plane(near, linear.slope, everyone) for near in self._neighbourhoods]
        levels, slopes = map(np.array, zip(*planes, strict=True))
        standard, centres = (points - linear.centre) / linear.scale, linear.standard[self._centres]
        nearest = np.argmax(standard @ centres.T - np.vecdot(centres, centres) / 2, axis=1)
        return levels[nearest] + np.vecdot(standard, slopes[nearest])

    def factor(self, counts: Array) -> Array:
        trend = self._linear.factor(counts)[0] * self._linear.scale
        weights = counts[self._centres]
        if not weights.any():
            return trend[None] / self._linear.scale
        slopes = [
            self._plane(self._neighbourhoods[k], trend, counts)[1] * np.sqrt(weights[k])
            for k in np.flatnonzero(weights)
        ]
        return np.array(slopes) / (np.sqrt(weights.sum()) * self._linear.scale)

    @cached_property
    def _neighbourhoods(self) -> list[Indices]:
        """The runs nearest to each centre, itself included."""
        standard = self._linear.standard
        halves, found = np.vecdot(standard, standard) / 2, []
        for centre in self._centres:
            checkpoint()
            distances = halves - standard @ standard[centre]
            distances[centre] = -np.inf
            found.append(np.argpartition(distances, self._size - 1)[: self._size])
        return found

    def _plane(self, near: Indices, trend: Array, counts: Array) -> tuple[float, Array]:
        points = self._linear.standard[near]
        errors = self._sample.values[near] - points @ trend
        penalty = _SHRINKAGE * (np.mean((points - points.mean(axis=0)) ** 2) or 1.0)
        level, slope = fit_plane(points, errors, counts[near], penalty)
        return level, trend + slope
