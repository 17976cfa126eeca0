"""Runs in the form that the searches expect, and the way back to the caller's units."""

from dataclasses import replace

import numpy as np

from ridge_explorer.data.gradient_check import gradients_agree
from ridge_explorer.numerics.arrays import Array, spread
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.sample import Sample

_MOST_RUNS, _MOST_CELLS = 40_000, 10_000_000
_STEEPEST = 1e6


class Standardised:
    """`sample` has zero means, unit spreads, no constant inputs and one run per point.

    Its gradients agree with its values. It is shuffled, with the runs that have gradients first,
    so that its first rows serve as a subsample and a model may give errors for just those.
    """

    def __init__(self, given: Sample, at_least: int, seed: int) -> None:
        given = given.at_most(min(_MOST_RUNS, _MOST_CELLS // given.n_inputs), seed)
        varies = np.ptp(given.points, axis=0) > 0
        self._used = np.flatnonzero(varies | (varies.sum() < at_least))
        self._centre, self._scale = mean_of(given.points), spread(given.points)
        self._mean, self._spread = float(mean_of(given.values)), float(spread(given.values))
        points = ((given.points - self._centre) / self._scale)[:, self._used]
        self._values = (given.values - self._mean) / self._spread
        runs = Sample(points, self._values, self._gradients(given, points))

        order = np.random.default_rng(seed).permutation(len(runs))
        order = order[np.argsort(~runs.has_gradient[order], kind="stable")]
        kept = order[np.sort(np.unique(given.groups[order], return_index=True)[1])]
        self._places = np.argsort(given.groups[kept])[given.groups]
        means = np.bincount(self._places, self._values) / np.bincount(self._places)
        self.sample = replace(runs.take(kept), values=means)

    def restore(self, model: Surrogate) -> Surrogate:
        """A model of `sample` as one of the given runs, with an error for each repeat too."""
        function, scale = model.function, self._scale[self._used]
        centre, weights = self._centre.copy(), np.zeros((len(self._centre), model.dimension))
        centre[self._used] += scale * function.centre
        weights[self._used] = function.weights / scale[:, None]
        if isinstance(function, PolynomialRidge):
            coefficients = self._spread * function.coefficients
            coefficients[0] += self._mean
            function = replace(function, coefficients=coefficients)
        else:
            function = replace(function, mean=self._mean, spread=self._spread)
        judged = self._places < len(model.errors)
        places = self._places[judged]
        errors = model.errors[places] + (self._values[judged] - self.sample.values[places])
        return Surrogate(replace(function, centre=centre, weights=weights), self._spread * errors)

    def _gradients(self, given: Sample, points: Array) -> Array | None:
        if given.gradients is None:
            return None
        with np.errstate(all="ignore"):
            gradients = (given.gradients * (self._scale / self._spread))[:, self._used]
        sizes = np.abs(gradients).max(axis=1)
        gradients[~(sizes < _STEEPEST)] = np.nan
        usable = np.any((sizes > 1 / _STEEPEST) & (sizes < _STEEPEST))
        return gradients if usable and gradients_agree(points, self._values, gradients) else None


def mean_of(data: Array) -> Array:
    """Each column's mean, exact for a constant one."""
    return data[0] + (data - data[0]).mean(axis=0)
