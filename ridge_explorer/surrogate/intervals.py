"""The size of a surrogate's error from place to place, learned from its held-out errors."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
lazy from scipy.special import stdtrit

from ridge_explorer.errors import TooFewRuns
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.variance import PolynomialVariance, ProcessVariance, Variance

_TAIL_FREEDOM, _FURTHEST = 4, 10
_KNOTS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
_ROUGHNESSES = (0.05, 0.15, 0.4, 1.0)


@dataclass(frozen=True, eq=False)
class ErrorModel:
    """The local error scale is √variance times a factor that depends on the prediction.

    The factor's logarithm is `log_factors` at the predictions `knots`, and linear between them.
    `scores` are the held-out errors over their scales, from `n_groups` independent groups of runs.
    Everything is on the ridge function's own scale, so in logarithms if the output is logged.
    """

    variance: PolynomialVariance | ProcessVariance
    knots: Array
    log_factors: Array
    scores: Array
    n_groups: int

    def scales(self, coordinates: Array, levels: Array) -> Array:
        factors = np.exp(np.interp(levels, self.knots, self.log_factors))
        return factors * np.sqrt(self.variance.at(coordinates))


def fit_error_model(
    variance: Variance, levels: Array, errors: Array, *, expected: Array, n_groups: int
) -> ErrorModel:
    """From held-out predictions `levels`, and their `errors` over the root of the variance.

    The factor's logarithm is `expected` plus a random walk over the knots, under which the errors
    follow Laplace distributions. Walks of several roughnesses are averaged by their evidence.
    """
    knots = np.unique(np.quantile(levels, _KNOTS))
    order = np.argsort(levels)
    log_factors = np.interp(knots, levels[order], expected[order])
    hats = np.array([np.interp(levels, knots, unit) for unit in np.eye(len(knots))])
    sizes = np.abs(errors) * np.exp(-log_factors @ hats)
    if not sizes.any():
        return ErrorModel(variance, knots, log_factors, errors, n_groups)
    log_factors += np.log(sizes.mean())
    sizes, weight = np.maximum(sizes / sizes.mean(), 1e-6), np.sqrt(n_groups / len(levels))
    fits = [_walk(hats, sizes, weight, roughness) for roughness in _ROUGHNESSES]
    walks, pulls, evidence = (np.array(part) for part in zip(*fits, strict=True))
    shares = np.exp(evidence - evidence.max())
    shares /= shares.sum()
    log_factors += shares @ walks
    scores = errors * np.exp(shares @ pulls - log_factors @ hats)
    return ErrorModel(variance, knots, log_factors, scores, n_groups)


def _walk(hats: Array, sizes: Array, weight: float, roughness: float) -> tuple[Array, Array, float]:
    """The likeliest walk, how far each error pulled it, and the log evidence.

    Scores leave that pull out, since a new run's error does not get to raise its own scale.
    """
    steps = np.diff(np.eye(len(hats)), axis=0) / roughness
    penalty, walk = steps.T @ steps, np.zeros(len(hats))
    for _ in range(30):
        ratios = sizes * np.exp(-walk @ hats)
        curvature = weight * (hats * ratios) @ hats.T + penalty
        move = np.linalg.solve(curvature, weight * hats @ (ratios - 1) - penalty @ walk)
        walk += move / max(1.0, np.abs(move).max())
    cost = weight * np.sum(walk @ hats + ratios) + walk @ penalty @ walk / 2
    leverage = weight * np.sum(hats * np.linalg.solve(curvature, hats), axis=0)
    pulls = np.maximum(leverage - 1 / len(sizes), 0) * (ratios - 1)
    evidence = -cost - np.linalg.slogdet(curvature)[1] / 2 - len(steps) * np.log(roughness)
    return walk, pulls, float(evidence)


def error_quantile(scores: Array, level: float, n_groups: int, trusted_level: float = 0.0) -> float:
    """The conformal quantile of the scores' sizes.

    The largest of n independent scores only reaches the level n/(n + 1). Past that, and past
    `trusted_level`, it is extended along the tail of Student's t distribution, but only to a tenth
    of the probability of a miss.
    """
    highest = 1 - 1 / (_FURTHEST * (n_groups + 1))
    if level > highest:
        raise TooFewRuns(
            f"{n_groups:,} independent held-out runs support a level of at most "
            f"{floor(1e6 * highest) / 1e6:g}, not {level}."
        )
    rank = min(len(scores), ceil(level * (n_groups + 1) * (len(scores) / n_groups))) - 1
    quantile = float(np.partition(np.abs(scores), rank)[rank])
    reached = max(n_groups / (n_groups + 1), trusted_level)
    if level <= reached:
        return quantile
    wanted, known = stdtrit(min(n_groups, _TAIL_FREEDOM), (1 + np.array([level, reached])) / 2)
    return quantile * float(wanted / known)
