"""Where runs fail: a process that is above zero there, fitted by expectation propagation."""

from itertools import product

import numpy as np
from scipy.linalg import cho_solve
from scipy.special import log_ndtr

from ridge_explorer.numerics.arrays import Array, Mask, rms
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.process.covariance import (
    Observations,
    Prior,
    cholesky,
    value_covariance,
)
from ridge_explorer.surrogate.process.local import Features, LocalProcess
from ridge_explorer.surrogate.transform import Transform

_SWEEPS, _DAMPING, _REWEIGHTINGS = 20, 0.6, 3
_SIZES_AND_TRENDS = (0.05, 1.0), (0.3, 3.0), (0.5, 0.1), (3.0, 0.1)
_NOISES = 1e-6, 1e-2, 3.0


def fit_failures(points: Array, failed: Mask) -> LocalProcess:
    """A run fails where the level plus its noise is positive.

    The likeliest of a few priors is taken. They range from a flat, sharp boundary to pockets, and
    to failures that have nothing to do with the inputs. Each input is then weighted by its
    slopes, if that is clearly likelier.
    """
    centre, m = points.mean(axis=0), points.shape[1]
    features = Features(Transform(), centre, rms((points - centre).ravel()) or 1.0)
    x, signs = features(points), np.where(failed, 1.0, -1.0)
    seen, even = Observations.of_values(x, signs), np.full(m, 1 / m)

    def fitted(weights: Array, settings: tuple[float, ...]) -> tuple[float, LocalProcess]:
        size, trend, noise = settings
        prior = Prior(size * np.diag(weights), trend * np.diag(weights), noise, 2.0, 0.0)
        evidence, factor, solution = _propagate(value_covariance(x, x, prior), signs, noise)
        return evidence, LocalProcess(features, 0.0, 1.0, seen, prior, factor, solution, 1.0, x[:0])

    choices = ((*pair, noise) for pair, noise in product(_SIZES_AND_TRENDS, _NOISES))
    isotropic = {settings: fitted(even, settings) for settings in choices}
    chosen = max(isotropic, key=lambda settings: isotropic[settings][0])
    found, some = [isotropic[chosen]], points[:: -(-len(points) // 20)]
    for _ in range(_REWEIGHTINGS):
        slopes = np.array([found[-1][1].expand(point)[1][0] for point in some])
        energy = np.mean(slopes**2, axis=0) + 1e-300
        evidence, process = fitted(0.95 * energy / energy.sum() + 0.05 * even, chosen)
        found.append((evidence - 1 - 0.1 * m, process))
    return max(found, key=lambda each: each[0])[1]


def _propagate(covariance: Array, signs: Array, noise: float) -> tuple[float, Array, Array]:
    """The log evidence, and the factor and solution of the equivalent regression.

    Each sign is replaced by a Gaussian observation, and all are updated at once in each sweep.
    """
    precisions, shifts = np.full(len(signs), 0.1), 0.1 * signs
    for _ in range(_SWEEPS):
        checkpoint()
        targets, variances = shifts / precisions, 1 / precisions
        factor = cholesky(covariance + np.diag(variances))
        inverse = cho_solve((factor, True), np.eye(len(signs)), check_finite=False)
        solution, own = inverse @ targets, inverse.diagonal()
        mean, variance = targets - solution / own, np.maximum(1 / own - variances, 1e-12)
        width = np.sqrt(variance + noise)
        score = signs * mean / width
        hazard = np.exp(-(score**2) / 2 - log_ndtr(score)) / np.sqrt(2 * np.pi)
        shrink = (hazard * (score + hazard) / width**2).clip(1e-6, 0.999 / variance)
        precision = shrink / (1 - variance * shrink)
        precisions += _DAMPING * (precision - precisions)
        shifts += _DAMPING * (precision * (mean + signs * hazard / width / shrink) - shifts)
    sites = log_ndtr(score) + (solution**2 / own - np.log(own)) / 2
    evidence = sites.sum() - targets @ solution / 2 - np.log(factor.diagonal()).sum()
    return float(evidence), factor, solution
