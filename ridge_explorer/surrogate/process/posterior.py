"""Condition the process on runs: its mean, and each run's error when that run is left out."""

from dataclasses import replace

import numpy as np
from scipy.linalg import blas, lapack

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.gaussian import GaussianRidge
from ridge_explorer.surrogate.process.covariance import (
    Covariance,
    Observations,
    Prior,
    cholesky,
    unwarped,
    value_covariance,
    warped,
)

MOST_EXACT, _CENTRES, _MOST_ERRORS, _CHUNK = 2_500, 2_000, 4_000, 500
_RUNS_FOR_ENERGY, _JITTER, _LEAST_NOISE_FOR_SHORTCUT = 500, 1e-11, 1e-7


def condition(seen: Observations, prior: Prior) -> tuple[GaussianRidge, Array]:
    """Exactly for a few thousand runs; beyond that, on a subset of regressors."""
    if len(seen.values) > MOST_EXACT:
        return _on_centres(seen.points, seen.values, prior)
    covariance = Covariance(seen, prior)
    return _exact_mean(covariance), left_out_errors(covariance)


def posterior_mean(seen: Observations, prior: Prior) -> GaussianRidge:
    """As `condition`, without the cost of the errors."""
    if len(seen.values) > MOST_EXACT:
        return _on_centres(seen.points, seen.values, prior, n_errors=0)[0]
    return _exact_mean(Covariance(seen, prior))


def _exact_mean(covariance: Covariance) -> GaussianRidge:
    checkpoint()
    seen, solution, n = covariance.seen, covariance.solution, len(covariance.seen.values)
    slope_weights = solution[n:].reshape(seen.slopes.shape[::-1]).T @ seen.directions.T
    return _mean(seen.points, solution[:n], slope_weights, covariance.prior)


def left_out_errors(covariance: Covariance) -> Array:
    """Each run's value minus its prediction from the others, without its own slopes either."""
    checkpoint()
    seen, solution = covariance.seen, covariance.solution
    n, (sloped, k) = len(seen.values), seen.slopes.shape
    roots = lapack.dtrtri(covariance.factor, lower=True)[0].T
    misses = solution[:n] / np.vecdot(roots[:n], roots[:n])
    checkpoint()
    own = np.arange(sloped)[:, None] + np.array([0, *(n + sloped * np.arange(k))])
    blocks = roots[own]
    misses[:sloped] = np.linalg.solve(blocks @ blocks.mT, solution[own][..., None])[:, 0, 0]
    return seen.values - unwarped(covariance.targets[:n] - misses, covariance.prior.warp)


def _on_centres(
    points: Array, values: Array, prior: Prior, n_errors: int = _MOST_ERRORS
) -> tuple[GaussianRidge, Array]:
    """Ridge regression of every run on the covariances with the last few thousand.

    The features are those covariances, whitened by the centres' Cholesky factor. A centre's own
    are then its row of that factor, if the jitter is negligible beside the noise.
    """
    centres, targets = points[-_CENTRES:], warped(values, prior.warp)
    among = value_covariance(centres, centres, prior).T
    np.fill_diagonal(among, among.diagonal() + _JITTER)
    factor, n_whitened = cholesky(among), len(points)
    gram, moments = np.zeros_like(factor), np.zeros(_CENTRES)
    if prior.noise > _LEAST_NOISE_FOR_SHORTCUT:
        gram, moments = lapack.dlauum(factor, lower=True)[0], targets[-_CENTRES:] @ factor
        n_whitened -= _CENTRES
    features = []
    for start in range(0, n_whitened, _CHUNK):
        checkpoint()
        rows = slice(start, min(start + _CHUNK, n_whitened))
        covariances = value_covariance(points[rows], centres, prior)
        terms = blas.dtrsm(1.0, factor, covariances.T, lower=True, overwrite_b=True)
        gram = blas.dsyrk(1.0, terms, 1.0, gram, lower=True, overwrite_c=True)
        moments += terms @ targets[rows]
        features += [terms] * (start < n_errors)
    n_centres = min(n_errors, len(points)) - n_whitened
    features += [factor[start : start + _CHUNK].T for start in range(0, n_centres, _CHUNK)]
    np.fill_diagonal(gram, gram.diagonal() + prior.noise)
    root = cholesky(gram)
    coefficients = lapack.dpotrs(root, moments, lower=True)[0]

    levels, end = [np.empty(0)], 0
    for terms in features:
        checkpoint()
        target = targets[end : (end := end + terms.shape[1])]
        leverage = np.sum(blas.dtrsm(1.0, root, terms, lower=True) ** 2, axis=0)
        levels.append(target - (target - coefficients @ terms) / np.maximum(1 - leverage, 1e-6))
    predicted = unwarped(np.concatenate(levels)[:n_errors], prior.warp)
    dual_weights = lapack.dtrtrs(factor, coefficients, lower=True, trans=1)[0]
    function = _mean(centres, dual_weights, centres[:0], prior)
    return function, values[: len(predicted)] - predicted


def _mean(points: Array, dual_weights: Array, slope_weights: Array, prior: Prior) -> GaussianRidge:
    """The function with these weights on the values' and the gradients' covariances."""
    m, sites = points.shape[1], points @ prior.metric
    function = GaussianRidge(
        centre=np.zeros(m),
        weights=np.eye(m),
        metric=prior.metric,
        sites=sites,
        sizes=np.vecdot(sites, points),
        dual_weights=dual_weights,
        slope_weights=slope_weights @ prior.metric,
        anchors=np.vecdot(slope_weights, sites[: len(slope_weights)]),
        trend=prior.linear @ (dual_weights @ points + slope_weights.sum(axis=0)),
        offset=float(dual_weights.sum()),
        shape=float(prior.shape),
        warp=prior.warp,
        mean=0.0,
        sd=1.0,
        energy=np.eye(m),
    )
    gradients = function.gradient(points[:_RUNS_FOR_ENERGY])
    return replace(function, energy=gradients.T @ gradients)
