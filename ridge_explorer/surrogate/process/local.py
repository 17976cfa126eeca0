"""A process of the runs near one design, with a smooth mean and deviation for an optimiser."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import blas

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.process.covariance import (
    Covariance,
    Observations,
    Prior,
    half_distances,
    value_covariance,
)
from ridge_explorer.surrogate.transform import Transform


@dataclass(frozen=True, eq=False)
class Features:
    """Standardised coordinates, followed by their squares if the trend is to have those."""

    transform: Transform
    centre: Array
    scale: float
    squares: bool = False

    def __call__(self, points: Array) -> Array:
        u = (self.transform.coordinates(points) - self.centre) / self.scale
        return np.hstack([u, u**2]) if self.squares else u

    def pull_back(self, gradients: Array, point: Array) -> Array:
        """Gradients by the inputs at one point, from those by the features there."""
        m = len(point)
        if self.squares:
            gradients = gradients[:, :m] + 2 * self(point[None])[:, :m] * gradients[:, m:]
        return gradients * self.transform.derivatives(point[None]) / self.scale


@dataclass(frozen=True, eq=False)
class LocalProcess:
    """A process of levels: the output or its logarithm, less `middle`, over `unit`.

    `factor` is the Cholesky factor of the covariance of `seen`, and then of values at `planned`
    features, which are taken to come out as predicted. `amplitude` scales every deviation.
    """

    features: Features
    middle: float
    unit: float
    seen: Observations
    prior: Prior
    factor: Array
    solution: Array
    amplitude: float
    planned: Array

    @classmethod
    def conditioned(
        cls, features: Features, middle: float, unit: float, covariance: Covariance
    ) -> LocalProcess:
        seen, solution = covariance.seen, covariance.solution
        amplitude = float(np.sqrt(max(float(covariance.targets @ solution) / len(solution), 1e-24)))
        parts = covariance.prior, covariance.factor, solution, amplitude, seen.points[:0]
        return cls(features, middle, unit, seen, *parts)

    def levels(self, values: Array) -> Array:
        return (self.features.transform.levels(values) - self.middle) / self.unit

    def values(self, levels: Array) -> Array:
        return self.features.transform.values(self.middle + self.unit * levels)

    def joint(self, points: Array) -> tuple[Array, Array]:
        """The mean of new runs' levels, and their covariance with the noise."""
        x = self.features(points)
        cross = self._cross(x)
        explained = blas.dtrsm(1.0, self.factor, cross.T, lower=True)
        among = value_covariance(x, x, self.prior) + self.prior.noise * np.eye(len(x))
        mean = cross[:, : len(self.solution)] @ self.solution
        return mean, self.amplitude**2 * (among - explained.T @ explained)

    def predict(self, points: Array) -> tuple[Array, Array]:
        """The mean and standard deviation of the level, without the noise."""
        x = self.features(points)
        cross = self._cross(x)
        explained = blas.dtrsm(1.0, self.factor, cross.T, lower=True)
        return cross[:, : len(self.solution)] @ self.solution, self._deviation(x, explained.T)

    def expand(self, point: Array) -> tuple[Array, Array]:
        """The mean and standard deviation at one point, and their gradients, shape (2, m)."""
        x, prior, n = self.features(point[None]), self.prior, len(self.solution)
        (cross,) = self._cross(x)
        explained = blas.dtrsv(self.factor, cross, lower=True)
        (deviation,) = self._deviation(x, explained[None])
        weights = np.zeros((2, len(cross)))
        weights[0, :n] = self.solution
        weights[1] = blas.dtrsv(self.factor, explained, lower=True, trans=1)
        gradients = self._cross_gradient(x[0], weights)
        gradients[1] = (prior.linear @ x[0] - gradients[1]) * self.amplitude**2 / deviation
        found = np.array([cross[:n] @ self.solution, deviation])
        return found, self.features.pull_back(gradients, point)

    def after(self, points: Array) -> LocalProcess:
        """The same mean, with the smaller deviations that runs at these points will leave."""
        process = self
        for x in self.features(points)[:, None]:
            row = blas.dtrsv(process.factor, process._cross(x)[0], lower=True)
            rest = (process._deviation(x, row[None])[0] / self.amplitude) ** 2 + self.prior.noise
            factor = np.zeros((len(row) + 1,) * 2, order="F")
            factor[:-1, :-1], factor[-1] = process.factor, [*row, np.sqrt(rest)]
            process = replace(process, factor=factor, planned=np.vstack([process.planned, x]))
        return process

    def _deviation(self, x: Array, explained: Array) -> Array:
        whole = 2 + np.vecdot(x @ self.prior.linear, x)
        left = np.maximum(whole - np.vecdot(explained, explained), 0)
        return self.amplitude * np.sqrt(left + 1e-13 * whole)

    def _cross(self, x: Array) -> Array:
        """The covariances of values at features `x` with everything in `factor`."""
        seen, prior = self.seen, self.prior
        blocks = [value_covariance(x, seen.points, prior)]
        if seen.slopes.size:
            sites, along = seen.points[: len(seen.slopes)], prior.metric @ seen.directions
            decay = (1 + half_distances(x, sites, prior)) ** -(prior.shape + 1)
            offsets = (x @ along)[:, :, None] - (sites @ along).T
            trend = x @ prior.linear @ seen.directions
            blocks.append((decay[:, None] * offsets + trend[:, :, None]).reshape(len(x), -1))
        if len(self.planned):
            blocks.append(value_covariance(x, self.planned, prior))
        return np.hstack(blocks)

    def _cross_gradient(self, x: Array, weights: Array) -> Array:
        """The gradient of `_cross` at `x` times each row of `weights`."""
        seen, prior, n, total = self.seen, self.prior, len(self.seen.values), len(self.solution)
        sites = np.vstack([seen.points, self.planned])
        dual_weights, pulls = (
            np.hstack([weights[:, :n], weights[:, total:]]),
            (x - sites) @ prior.metric,
        )
        bases = 1 + np.vecdot(pulls, x - sites) / (2 * prior.shape)
        decay = bases ** -(prior.shape + 1)
        gradients = dual_weights @ sites @ prior.linear - (dual_weights * decay) @ pulls
        if sloped := len(seen.slopes):
            slope_weights = (
                weights[:, n:total].reshape(len(weights), -1, sloped).mT @ seen.directions.T
            )
            leaning = np.vecdot(slope_weights, pulls[:sloped]) * (decay / bases)[:sloped]
            gradients += (
                slope_weights.sum(axis=1) @ prior.linear
                + decay[:sloped] @ slope_weights @ prior.metric
            )
            gradients -= (1 + 1 / prior.shape) * leaning @ pulls[:sloped]
        return gradients
