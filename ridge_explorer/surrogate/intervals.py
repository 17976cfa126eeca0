"""The size of a surrogate's error from place to place, learned from its held-out errors."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.surrogate.variance import PolynomialVariance, ProcessVariance

_TAIL_FREEDOM = 4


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


def error_quantile(scores: Array, level: float, n_groups: int, trusted_level: float = 0.0) -> float:
    """The conformal quantile of the scores' sizes.

    The largest of n independent scores only reaches the level n/(n + 1). Past that, and past
    `trusted_level`, it is extended along the tail of Student's t distribution.
    """
    rank = min(len(scores), ceil(level * (n_groups + 1) * (len(scores) / n_groups))) - 1
    quantile = float(np.partition(np.abs(scores), rank)[rank])
    reached = max(n_groups / (n_groups + 1), trusted_level)
    if level <= reached:
        return quantile
    from scipy.special import stdtrit

    wanted, known = stdtrit(min(n_groups, _TAIL_FREEDOM), (1 + np.array([level, reached])) / 2)
    return quantile * float(wanted / known)
