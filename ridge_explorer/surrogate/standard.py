"""Runs in the form that the searches expect, and the way back to the caller's units."""

from dataclasses import replace

import numpy as np

from ridge_explorer.data.gradient_check import gradients_agree
from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.sample import Sample
from ridge_explorer.surrogate.transform import Ridge

_STEEPEST = 1e6


class Standardised:
    """`sample` has zero means, unit standard deviations, no constant inputs and one run per point.

    Its gradients agree with its values. It is shuffled, so that its first rows serve as a
    subsample and a model may give errors for just those. Its runs are the given ones at positions
    `kept`, and the given runs are its own at positions `places`.
    """

    def __init__(self, given: Sample, at_least: int, seed: int) -> None:
        varies = np.ptp(given.points, axis=0) > 0
        self._used = np.flatnonzero(varies | (varies.sum() < at_least))
        self.centre, self._scale = mean_of(given.points), standard_deviation(given.points)
        self._mean, self.sd = (
            float(mean_of(given.values)),
            float(standard_deviation(given.values)),
        )
        runs = self.apply(given)
        runs = replace(runs, gradients=_usable_gradients(runs))

        order = np.random.default_rng(seed).permutation(len(runs))
        firsts = np.sort(np.unique(given.repeats[order], return_index=True)[1])
        self.kept = order[firsts]
        self.places = np.argsort(given.repeats[self.kept])[given.repeats]
        # A repeat that has a gradient stands for its point.
        self.kept[self.places[runs.has_gradient]] = np.flatnonzero(runs.has_gradient)
        means = np.bincount(self.places, runs.values) / np.bincount(self.places)
        self.sample = replace(runs.take(self.kept), values=means)

    def apply(self, runs: Sample) -> Sample:
        """Runs in the given units, in those of `sample`."""
        points = ((runs.points - self.centre) / self._scale)[:, self._used]
        values = (runs.values - self._mean) / self.sd
        discrete = None if runs.discrete is None else runs.discrete[self._used]
        if runs.gradients is None:
            return Sample(points, values, None, discrete)
        with np.errstate(all="ignore"):
            gradients = (runs.gradients * (self._scale / self.sd))[:, self._used]
        gradients[~(np.abs(gradients).max(axis=1) < _STEEPEST)] = np.nan
        return Sample(points, values, gradients, discrete)

    def values(self, standardised: Array) -> Array:
        """Values of `sample`, or predictions of them, in the given units."""
        return self._mean + self.sd * standardised

    def weights(self, directions: Array) -> Array:
        """The same linear combinations, of the given inputs less `centre`."""
        weights = np.zeros((len(self.centre), directions.shape[1]))
        weights[self._used] = directions / self._scale[self._used, None]
        return weights

    def restore(self, function: Ridge) -> Ridge:
        """A function of `sample`'s points as one of the given points, in the given units."""
        centre = self.centre.copy()
        centre[self._used] += self._scale[self._used] * function.centre
        if isinstance(function, PolynomialRidge):
            coefficients = self.sd * function.coefficients
            coefficients[0] += self._mean
            function = replace(function, coefficients=coefficients)
        else:
            function = replace(function, mean=self._mean, sd=self.sd)
        return replace(function, centre=centre, weights=self.weights(function.weights))


def _usable_gradients(runs: Sample) -> Array | None:
    """None if they are all zero or missing, or if the values contradict them."""
    if runs.gradients is None or not np.any(np.abs(runs.known_gradients) > 1 / _STEEPEST):
        return None
    return runs.gradients if gradients_agree(runs.points, runs.values, runs.gradients) else None


def mean_of(data: Array) -> Array:
    """Each column's mean, exact for a constant one."""
    return data[0] + (data - data[0]).mean(axis=0)
