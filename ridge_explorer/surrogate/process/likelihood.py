"""The negative log marginal likelihood and its gradient, with the amplitude at its best."""

from dataclasses import replace

import numpy as np
from scipy.linalg import blas, lapack

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.process.covariance import (
    Covariance,
    Observations,
    Prior,
    cholesky,
    fill_triangle,
    warped,
)


def likelihood_gradient(seen: Observations, prior: Prior) -> Prior:
    """The derivative with respect to each field of `prior`, in that field's place."""
    return likelihood(seen, prior)[1]


def likelihood(
    seen: Observations, prior: Prior, shares: Array | float = 1.0
) -> tuple[float, Prior]:
    """The negative log likelihood of the warped values, and `likelihood_gradient`.

    Without slopes or a warp, the values may be several columns, each with its own amplitude. Each
    then counts as much as its entry in `shares`.
    """
    checkpoint()
    x, n = seen.points, len(seen.values)
    # One allocation, since fresh memory for each temporary would take as long as the arithmetic.
    bases, logs, kernel, weights = np.zeros((4, n, n))
    fill_triangle(x, prior, bases, logs, kernel, weights)
    if seen.slopes.size:
        covariance = Covariance(seen, prior)
        targets, solution = covariance.targets, covariance.solution
        factor = covariance.factor
    else:
        targets, factor = warped(seen.values, prior.warp), cholesky(weights.T)
        solution = lapack.dpotrs(factor, targets, lower=True)[0]
    precision = len(targets) / (np.vecdot(targets.T, solution.T) + 1e-200)
    shares = np.broadcast_to(shares, np.shape(precision))
    cost = np.sum(shares * (np.log(factor.diagonal()).sum() - len(targets) / 2 * np.log(precision)))
    triangle = _sensitivity(factor, solution * np.sqrt(shares * precision), float(np.sum(shares)))
    weights = triangle[:n, :n]
    linear = x.T @ (weights @ x)
    kernel *= weights
    by_shape = kernel.sum() - np.vdot(kernel, logs)
    kernel /= bases
    gradient = Prior(
        metric=_through_distances(x, kernel) * -0.5,
        linear=(linear + linear.T) / 2,
        noise=float(weights.trace()),
        shape=float(by_shape - kernel.sum()),
        warp=0.0
        if targets.ndim > 1
        else _warp_derivative(seen, prior.warp, targets, precision * solution),
    )
    if not seen.slopes.size:
        return float(cost), gradient
    return float(cost), _with_slopes(gradient, covariance, (triangle + triangle.T) / 2)


def _sensitivity(factor: Array, scaled: Array, count: float) -> Array:
    """The derivative with respect to the covariance's upper triangle. It overwrites `factor`."""
    lower = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    columns = scaled.reshape(len(lower), -1)
    upper: Array = blas.dsyrk(-1.0, columns, count, lower, lower=True, overwrite_c=True).T
    upper.flat[:: len(upper) + 1] *= 0.5
    return upper


def _through_distances(points: Array, weights: Array) -> Array:
    """Σᵢⱼ weightsᵢⱼ (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ, where i may run over only the first points."""
    first = points[: len(weights)]
    cross = first.T @ (weights @ points)
    totals = weights.sum(axis=0)
    totals[: len(first)] += weights.sum(axis=1)
    return (points.T * totals) @ points - cross - cross.T


def _warp_derivative(seen: Observations, warp: float, targets: Array, by_targets: Array) -> float:
    """Through the warped observations, and through the Jacobian of the warp."""
    (sloped, k), n = seen.slopes.shape, len(seen.values)
    rate = seen.values / (1 + warp * seen.values)
    levels = (rate - targets[:n]) / warp if abs(warp) > 1e-6 else -(seen.values**2) / 2
    change = np.concatenate([levels, -targets[n:] * np.tile(rate[:sloped], k)])
    return float(by_targets @ change + rate.sum() + k * rate[:sloped].sum())


def _with_slopes(gradient: Prior, covariance: Covariance, weights: Array) -> Prior:
    """Add the terms from the blocks that hold slopes."""
    seen, shape, offsets = covariance.seen, covariance.prior.shape, covariance.offsets
    x, directions, (k, sloped, n) = seen.points, seen.directions, offsets.shape
    mixed = weights[n:, :n].reshape(k, sloped, n)
    pairs = weights[n:, n:].reshape(k, sloped, k, sloped)
    first, second, third = covariance.derivatives(3)
    turned = np.einsum("aibj,bij->aij", pairs, offsets[:, :, :sloped])

    by_first, by_second = 4 * np.einsum("aij,aij->ij", mixed, offsets), np.zeros((sloped, n))
    by_first[:, :sloped] -= 2 * np.einsum("aibj,ab->ij", pairs, covariance.slope_metric)
    by_second[:, :sloped] = -4 * np.einsum("aij,aij->ij", turned, offsets[:, :, :sloped])
    by_offsets = 4 * first * mixed
    by_offsets[:, :, :sloped] -= 4 * second[:, :sloped] * (turned - turned.mT)
    by_along = -by_offsets.sum(axis=1)
    by_along[:, :sloped] += by_offsets.sum(axis=2)
    by_slope_metric = -2 * np.einsum("aibj,ij->ab", pairs, first[:, :sloped])
    metric = directions @ (by_along @ x + by_slope_metric @ directions.T)
    metric += _through_distances(x, by_first * second + by_second * third)

    constant = pairs.sum(axis=(1, 3))
    linear = directions @ (2 * mixed.sum(axis=1) @ x + constant @ directions.T)
    ratio = covariance.ratio[:sloped]
    share, logs = ratio / (1 + ratio), np.log1p(ratio)
    by_shape = np.vdot(by_first * first, (1 + 1 / shape) * share - logs)
    by_shape += np.vdot(by_second * second, (1 + 2 / shape) * share - logs - 1 / (shape**2 + shape))
    return replace(
        gradient,
        metric=gradient.metric + (metric + metric.T) / 2,
        linear=gradient.linear + (linear + linear.T) / 2,
        shape=gradient.shape + float(by_shape),
        slope_noise=weights.diagonal()[n:].reshape(k, sloped).sum(axis=1),
        slope_bias=float(constant.trace()),
    )
