"""Choose a local process's logarithms and metric by their marginal likelihood."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
lazy from scipy.optimize import minimize

from ridge_explorer.numerics.arrays import Array, Mask, rms, standard_deviation
from ridge_explorer.surrogate.process.covariance import Covariance, Observations, Prior
from ridge_explorer.surrogate.process.from_gradients import (
    gradients_first,
)
from ridge_explorer.surrogate.process.likelihood import likelihood_gradient
from ridge_explorer.surrogate.process.local import Features, LocalProcess
from ridge_explorer.surrogate.process.local_gradients import tuned_to_gradients
from ridge_explorer.surrogate.sample import Sample
from ridge_explorer.surrogate.transform import Transform

# Logarithms of the noise, the kernel's shape and the metric's size; then of the trends in the
# inputs, in their squares, in the sum of those and along the ridge. Rows: prior mean and deviation.
_MEAN, _SD = np.array(
    [[-12.0, 1.0, -1.0, -1.0, -3.0, -1.0, 0.0], [6.0, 1.5, 3.0, 4.0, 4.0, 4.0, 2.0]]
)
_COMMON, _LEAST_NOISE = len(_MEAN), 1e-11
_RELEVANCE_SD, _RELEVANCE_SD_ON_RIDGE, _RIDGE_STEP = 1.5, 0.5, 0.1
_RELEVANCE_COST, _RIDGE_COST, _MOST_DIRECTIONS, _SPARE_RUNS, _CLOSE = 0.3, 2.0, 3, 12, 0.3
_FAVOUR = 0.2


@dataclass(frozen=True, eq=False)
class _Fit:
    """`loss` is the negative log posterior of the output in its own units, plus a cost for each
    further setting, since the likeliest of many settings flatter the runs.
    """

    process: LocalProcess
    settings: Array
    loss: float


def fit_local(
    sample: Sample, zeros: Array, box: tuple[Array, Array], log_output: bool = True
) -> LocalProcess:
    """`zeros` are the inputs' physical zeros, with NaN for those that are not to be logged."""
    positive = sample.points.min(axis=0) > zeros
    inputs = [Transform(), *[_logarithms(positive, zeros, *box)] * bool(positive.any())]
    outputs = (False, True)[: 1 + bool(log_output and sample.values.min() > 0)]
    choices = [replace(t, logged_output=log) for t, log in product(inputs, outputs)]
    if not np.ptp(sample.values):
        return _Problem(sample, choices[0]).unknown()
    problems = [_Problem(sample, transform) for transform in choices]
    if sample.has_gradient.sum() > 1:
        return min((each.with_gradients() for each in problems), key=lambda fit: fit.loss).process
    isotropic = sorted(((each.fit(_MEAN, 15), each) for each in problems), key=lambda p: p[0].loss)
    found: list[_Fit] = []
    for first, problem in isotropic[:2]:
        if first.loss <= isotropic[0][0].loss + _CLOSE * len(sample):
            found += [first, *problem.richer(first, min(fit.loss for fit in [first, *found]))]
    return min(found, key=lambda fit: fit.loss).process


def _logarithms(logged: Mask, zeros: Array, lower: Array, upper: Array) -> Transform:
    """Each logarithm is scaled so that the input's bounds stay in place."""
    zeros, lower, upper = zeros[logged], lower[logged], upper[logged]
    scales = (upper - lower) / np.log((upper - zeros) / (lower - zeros))
    offsets = lower - scales * np.log(lower - zeros)
    return Transform(np.flatnonzero(logged), zeros, 1e-3 * (lower - zeros), scales, offsets)


def _surprise(covariance: Covariance) -> float:
    """The negative log likelihood with the amplitude at its best, up to a constant."""
    count, squares = len(covariance.targets), covariance.targets @ covariance.solution
    determinant = np.log(covariance.factor.diagonal()).sum()
    return float(count / 2 * np.log(squares / count + 1e-200) + determinant)


class _Problem:
    """The runs under one choice of logarithms.

    Settings are the common ones, then optionally a relevance for each input, and then the
    directions of a ridge.
    """

    def __init__(self, sample: Sample, transform: Transform) -> None:
        self._sample, self._m = sample, sample.n_inputs
        places, levels = transform.coordinates(sample.points), transform.levels(sample.values)
        centre = places.mean(axis=0)
        scale = rms((places - centre).ravel()) or 1.0
        self._features = Features(transform, centre, scale, squares=True)
        self._middle, self._unit = float(levels.mean()), float(standard_deviation(levels))
        self._seen = Observations.of_values(
            self._features(sample.points), (levels - self._middle) / self._unit
        )
        self._stretch = self._unit * (sample.values if transform.logged_output else 0 * levels + 1)

    def unknown(self) -> LocalProcess:
        """The process of an output that has been the same in every run."""
        covariance = Covariance(self._seen, self._prior(_MEAN))
        found = LocalProcess.conditioned(self._features, self._middle, self._unit, covariance)
        return replace(found, unit=1e-3 * abs(self._middle) or 1.0, amplitude=1.0)

    def richer(self, isotropic: _Fit, least: float) -> Iterator[_Fit]:
        """With a length for each input, and then as ridges while more directions stay promising."""
        (n, m), last = self._sample.points.shape, isotropic
        yield (axes := self.fit(np.concatenate([isotropic.settings, np.zeros(m)]), 40))
        least = min(least, axes.loss)
        for rank in range(1, 1 + min(m - 1, _MOST_DIRECTIONS, (n - _SPARE_RUNS) // m)):
            yield (last := self.fit(self._one_more_direction(last), 60))
            least = min(least, last.loss)
            if rank > 1 and last.loss > least + m:
                return

    def fit(self, start: Array, iterations: int) -> _Fit:
        more, ridge = (0, len(start) - _COMMON), self._parts(start)[2]
        middle, half_width = np.pad(_MEAN, more), np.pad(4 * _SD, more, constant_values=8)
        steps = np.where(np.arange(len(start)) < _COMMON + self._m, 1, _RIDGE_STEP)

        def scaled(t: Array) -> tuple[float, Array]:
            loss, gradient = self._loss(t * steps)
            return loss, gradient * steps

        found = minimize(
            scaled,
            start / steps,
            jac=True,
            method="L-BFGS-B",
            bounds=np.column_stack([middle - half_width, middle + half_width]) / steps[:, None],
            options={"maxiter": iterations, "maxfun": 2 * iterations, "ftol": 1e-5},
        )
        covariance = Covariance(self._seen, self._prior(found.x * steps))
        process = LocalProcess.conditioned(self._features, self._middle, self._unit, covariance)
        cost = _RIDGE_COST * ridge.size or _RELEVANCE_COST * more[1]
        return _Fit(process, found.x * steps, found.fun + np.log(self._stretch).sum() + cost)

    def _one_more_direction(self, fit: _Fit) -> Array:
        """Settings with the leading direction of the fit's gradients that its ridge lacks."""
        m, ridge = self._m, self._parts(fit.settings)[2]
        points = self._sample.points[:: -(-len(self._sample) // 30)]
        slopes = np.array([fit.process.expand(point)[1][0] for point in points])
        slopes /= self._features.transform.derivatives(points)
        basis = np.linalg.qr(ridge.T).Q
        direction = np.linalg.svd(slopes - slopes @ basis @ basis.T, full_matrices=False).Vh[0]
        common = fit.settings[:_COMMON].copy()
        common[0] = max(common[0], -8)
        common[2:6] = np.maximum(common[2:6] - (not len(ridge)), -8)
        return np.concatenate([common, np.zeros(m), ridge.ravel(), 0.3 * direction])

    def with_gradients(self) -> _Fit:
        """A logged output wins a close contest, since it cannot lure a search below zero."""
        features, sample = replace(self._features, squares=False), self._sample
        order, sloped = gradients_first(sample), sample.has_gradient
        rates = features.transform.derivatives(sample.points) / features.scale
        factors = (rates * self._stretch[:, None])[sloped]
        points, values = features(sample.points[order]), self._seen.values[order]
        seen = Observations(points, values, np.eye(self._m), sample.known_gradients / factors)
        covariance = tuned_to_gradients(seen)
        process = LocalProcess.conditioned(features, self._middle, self._unit, covariance)
        loss = _surprise(covariance) + np.log(self._stretch).sum() + np.log(factors).sum()
        favour = _FAVOUR * len(covariance.targets) * features.transform.logged_output
        return _Fit(process, _MEAN, loss - favour)

    def _parts(self, settings: Array) -> tuple[Array, Array, Array]:
        """The common settings' values, each input's weight, and the ridge's rows."""
        m = self._m
        relevance = settings[_COMMON : _COMMON + m] if len(settings) > _COMMON else np.zeros(m)
        ridge = settings[_COMMON + m :].reshape(-1, m)
        return np.exp(settings[:_COMMON]), np.exp(relevance) / m, ridge

    def _prior(self, settings: Array) -> Prior:
        (noise, shape, size, trend, squares, bowl, along), weights, ridge = self._parts(settings)
        m = self._m
        metric, linear = np.zeros((2, 2 * m, 2 * m))
        metric[:m, :m] = ridge.T @ ridge
        linear[:m, :m] = along * metric[:m, :m]
        metric.flat[: 2 * m * m : 2 * m + 1] += size * weights
        linear.flat[:: 2 * m + 1] += np.concatenate([trend * weights, squares * weights])
        linear[m:, m:] += bowl / m
        return Prior(metric, linear, noise + _LEAST_NOISE, shape, 0.0)

    def _loss(self, settings: Array) -> tuple[float, Array]:
        (noise, shape, size, trend, squares, bowl, along), weights, ridge = self._parts(settings)
        prior, m = self._prior(settings), self._m
        covariance, by = Covariance(self._seen, prior), likelihood_gradient(self._seen, prior)
        diagonals = by.metric.diagonal()[:m], *by.linear.diagonal().reshape(2, m)
        each = np.array([size, trend, squares])[:, None] * diagonals * weights
        by_trend = along * ridge @ by.linear[:m, :m]
        by_ridge = 2 * (ridge @ by.metric[:m, :m] + by_trend)
        trends = bowl / m * by.linear[m:, m:].sum(), np.vdot(by_trend, ridge)
        common = [by.noise * noise, by.shape * shape, *each.sum(axis=1), *trends]
        gradient = np.concatenate([common, each.sum(axis=0), by_ridge.ravel()])[: len(settings)]
        relevance = _RELEVANCE_SD_ON_RIDGE if ridge.size else _RELEVANCE_SD
        deviations = np.concatenate([_SD, np.repeat([relevance, m**-0.5], [m, ridge.size])])
        scores = (settings - np.pad(_MEAN, (0, len(settings) - _COMMON))) / deviations[
            : len(settings)
        ]
        return _surprise(covariance) + scores @ scores / 2, gradient + scores / deviations[
            : len(settings)
        ]
