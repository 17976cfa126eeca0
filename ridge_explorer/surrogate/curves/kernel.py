"""Refine the covariance that a curve's modes share, and bend the inputs to suit it.

One output leaves a full metric too uncertain to optimise. Several modes pin it down, so here the
Langevin chain's mean is only the start, and the centre of a Gaussian prior.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag
lazy from scipy.optimize import minimize

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.curves.function import bent
from ridge_explorer.surrogate.process.covariance import Observations, Prior
from ridge_explorer.surrogate.process.likelihood import likelihood

_LEAST_NOISE, _MOST_DIRECTIONS = 1e-11, 64
# Prior standard deviations of log noise, log shape, log trend and log size, a bend, and a turn.
_COMMON_SD, _BEND_SD, _TURN_SD = np.array([10.0, 3.0, 3.0, 1.8]), 0.1, 0.025
_COMMON_LIMITS = [(-26.0, 8.0), (-3.0, 7.0), (-12.0, 12.0), (-6.0, 6.0)]


@dataclass(frozen=True, eq=False)
class Kernel:
    prior: Prior
    bends: Array


def refined(points: Array, coefficients: Array, shares: Array, start: Prior, steps: int) -> Kernel:
    """The likeliest kernel near `start`. Each column of `coefficients` counts by its share."""
    m = points.shape[1]
    sizes, axes = np.linalg.eigh(start.metric)
    root = axes * np.sqrt(sizes.clip(1e-12))
    turned = min(m, _MOST_DIRECTIONS)
    first = np.r_[np.log([start.noise, start.shape]), np.zeros(2 + m + m * turned)]
    precision = np.r_[_COMMON_SD**-2, np.ones(m + m * turned)]

    def unpacked(settings: Array) -> tuple[Kernel, Array, float]:
        logs, bends, turns = np.split(settings, [len(_COMMON_LIMITS), len(_COMMON_LIMITS) + m])
        noise, shape, trend, size = np.exp(logs)
        mixing = size * np.eye(m)
        mixing[:, -turned:] += _TURN_SD * turns.reshape(m, turned)
        factor = root @ mixing
        prior = Prior(factor @ factor.T, trend * start.linear, noise + _LEAST_NOISE, shape, 0.0)
        return Kernel(prior, (_BEND_SD * bends).clip(-2, 2)), factor, size

    def cost(settings: Array) -> tuple[float, Array]:
        kernel, factor, size = unpacked(settings)
        prior, (places, _, by_bend) = kernel.prior, bent(points, kernel.bends)
        # As further inputs that the kernel ignores, the derivatives by the bends get theirs too.
        metric, linear = (block_diag(part, 0 * part) for part in (prior.metric, prior.linear))
        seen = Observations.of_values(np.hstack([places, by_bend]), coefficients)
        value, by = likelihood(seen, Prior(metric, linear, prior.noise, prior.shape, 0.0), shares)
        by_mixing = 2 * root.T @ by.metric[:m, :m] @ factor
        common = [
            by.noise * (prior.noise - _LEAST_NOISE),
            by.shape * prior.shape,
            np.vdot(by.linear, linear),
            by_mixing.trace() * size,
        ]
        bends = 2 * np.sum(by.metric[m:, :m] * prior.metric + by.linear[m:, :m] * prior.linear, 1)
        gradient = np.r_[common, _BEND_SD * bends, _TURN_SD * by_mixing[:, -turned:].ravel()]
        pull = precision * (settings - first)
        return value + pull @ (settings - first) / 2, gradient + pull

    bounds = [*_COMMON_LIMITS, *[(None, None)] * (m + m * turned)]
    options = {"maxfun": steps, "maxiter": steps}
    return unpacked(minimize(cost, first, jac=True, bounds=bounds, options=options).x)[0]
