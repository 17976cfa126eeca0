"""How outputs vary along given directions alone: the best polynomial, and what it explains."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr, solve_triangular

from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.numerics.polynomials import count_terms, hermite_basis
from ridge_explorer.progress import checkpoint

_HIGHEST_DEGREE, _MOST_TERMS, _POINTS_PER_TERM = 8, 300, 8


@dataclass(frozen=True, eq=False)
class Profiles:
    """A polynomial of the same coordinates for each output, with its leave-one-out `r2`."""

    centre: Array
    scale: Array
    degree: int
    coefficients: Array
    r2: Array

    def at(self, coordinates: Array) -> Array:
        """Each output at each row of `coordinates`, shape (points, outputs)."""
        terms = hermite_basis(len(self.centre), self.degree)
        return terms(((coordinates - self.centre) / self.scale).T).T @ self.coefficients


def profiles(coordinates: Array, values: Array) -> Profiles:
    """Of `values` (points, outputs). Each output has the degree that predicts it best."""
    checkpoint()
    count, n = coordinates.shape
    most = min(_MOST_TERMS, count // _POINTS_PER_TERM)
    degree = max([1, *(d for d in range(1, _HIGHEST_DEGREE + 1) if count_terms(n, d) <= most)])
    centre, scale, basis = (
        coordinates.mean(axis=0),
        standard_deviation(coordinates),
        hermite_basis(n, degree),
    )
    order = np.argsort(basis.powers.sum(axis=1), kind="stable")
    terms = basis(((coordinates - centre) / scale).T)[order].T
    # The rows below keep terms that coincide, as on a few levels, from being fitted to noise.
    left, right = qr(np.vstack([terms, 1e-5 * np.eye(len(order))]), mode="economic")
    sizes, means = standard_deviation(values), values.mean(axis=0)
    targets, left = (values - means) / sizes, left[:count]
    weights, leverages = left.T @ targets, np.cumsum(left**2, axis=1)
    ends = np.array([count_terms(n, d) for d in range(degree + 1)])
    errors = np.array(
        [
            np.mean(
                ((targets - left[:, :e] @ weights[:e]).T / (1 - leverages[:, e - 1]).clip(1e-9))
                ** 2,
                axis=1,
            )
            for e in ends
        ]
    )
    weights *= np.arange(len(order))[:, None] < ends[errors.argmin(axis=0)]
    coefficients = np.empty_like(weights)
    coefficients[order] = solve_triangular(right, weights) * sizes
    coefficients[0] += means
    r2 = (1 - errors.min(axis=0)).clip(0) * (np.ptp(values, axis=0) > 0)
    return Profiles(centre, scale, degree, coefficients, r2)
