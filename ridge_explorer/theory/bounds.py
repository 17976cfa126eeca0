"""The bounds of the paper and the talk.

`eigenvalues` are all m of C's, descending; `lipschitz` is an L with ‖∇f‖ ≤ L everywhere.
"""

import numpy as np

from ridge_explorer.numerics.arrays import Array


def error_bound(eigenvalues: Array, dimension: int, subspace_error: float = 0.0) -> float:
    """Theorem 2's bound on ‖f − μ‖, or slide 27's for a subspace that is `subspace_error` off.

    Inputs are standard Gaussian, so the Poincaré constant is 1.
    """
    active, inactive = eigenvalues[:dimension].sum(), eigenvalues[dimension:].sum()
    return float(subspace_error * np.sqrt(active) + np.sqrt(inactive))


def gradient_bound(eigenvalues: Array, dimension: int, lipschitz: float) -> float:
    """Theorem 3's bound on the norm of R's Grassmann gradient at the active subspace."""
    m = len(eigenvalues)
    factor = 2 * np.sqrt(m) + np.sqrt(m - dimension)
    return float(lipschitz * factor * error_bound(eigenvalues, dimension))


def miss_probability(eigenvalues: Array, lipschitz: float, n_runs: int, accuracy: float) -> Array:
    """Slides 12 and 13: a bound on the probability that each λ̂ₖ is off by `accuracy`·λₖ or more."""
    k, m = np.arange(1, len(eigenvalues) + 1), len(eigenvalues)
    rate = n_runs * eigenvalues * accuracy**2 / (4 * lipschitz**2)
    too_low = k * np.exp(-rate * eigenvalues / eigenvalues[0])
    return np.minimum(1, too_low + (m - k + 1) * np.exp(-rate))


def runs_needed(eigenvalues: Array, lipschitz: float, accuracy: float) -> Array:
    """Slide 14: the runs that give each λₖ to relative `accuracy`, with the Ω's constant as 1."""
    scale = lipschitz**2 * eigenvalues[0] * np.log(len(eigenvalues))
    return scale / (eigenvalues * accuracy) ** 2


def distance_bound(eigenvalues: Array, lipschitz: float, n_runs: int) -> Array:
    """Slide 15: the subspace error for n = 1 to m − 1, with the Ω's constant as 1."""
    accuracy = lipschitz * np.sqrt(np.log(len(eigenvalues)) / (eigenvalues[0] * n_runs))
    return 4 * eigenvalues[0] * accuracy / -np.diff(eigenvalues)
