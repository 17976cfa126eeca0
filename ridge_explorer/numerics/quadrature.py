"""Rules for averaging over one standard Gaussian variable."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
lazy from scipy.special import roots_hermitenorm

from ridge_explorer.numerics.arrays import Array


@dataclass(frozen=True, eq=False)
class Rule:
    """E f(x) ≈ weights @ f(nodes). The nodes are symmetric about 0 and the weights sum to 1."""

    nodes: Array
    weights: Array


@lru_cache(maxsize=8)
def gauss_hermite(n_nodes: int) -> Rule:
    nodes, weights = roots_hermitenorm(n_nodes)
    return Rule(nodes, weights / weights.sum())


@lru_cache(maxsize=64)
def gaussian_trapezoid(spacing: float, half_width: float) -> Rule:
    """Equally spaced nodes within ±`half_width`. It converges geometrically for analytic f."""
    count = int(np.ceil(half_width / spacing))
    nodes = spacing * np.arange(-count, count + 1.0)
    weights = np.exp(-(nodes**2) / 2)
    return Rule(nodes, weights / weights.sum())
