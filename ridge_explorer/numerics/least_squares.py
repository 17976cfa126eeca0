"""Linear least squares with the terms in rows: fast when it can be, stable when it must be."""

import numpy as np
from scipy.linalg import lapack

from ridge_explorer.numerics.arrays import Array

# The normal equations square the condition number, so this keeps about eight digits.
_WORST_CONDITION = 1e4


def whitener(terms: Array) -> Array:
    """A (rank, terms) matrix L for which the rows of L @ terms are orthonormal."""
    factor = terms @ terms.T
    squares = factor.diagonal().copy()
    factor, failed = lapack.dpotrf(factor, lower=True)
    if not failed:
        factor, failed = lapack.dtrtri(factor, lower=True, overwrite_c=True)
        if not failed and np.vdot(factor, factor * squares) < _WORST_CONDITION**2:
            return factor
    norms = np.sqrt(np.where(squares > 0, squares, 1.0))
    triangle = np.asarray(np.linalg.qr(terms.T / norms, mode="r"))
    # SciPy's SVD would keep every other thread, and so every visitor, waiting until it ends.
    singular, right = np.linalg.svd(triangle, full_matrices=False)[1:]
    kept = singular > 1e-11 * singular[0]
    return right[kept] / singular[kept, None] / norms


def least_squares(terms: Array, values: Array) -> tuple[Array, Array, Array]:
    """The coefficients that minimise ‖values − coefficients @ terms‖, the errors and `whitener`."""
    white = whitener(terms)
    coefficients = (white @ (terms @ values)) @ white
    errors = values - coefficients @ terms
    if len(white) < len(terms) or errors @ errors < 1e-6 * (values @ values):
        # Rounding in the solve shows in so small a residual. One more pass removes it.
        coefficients += (white @ (terms @ errors)) @ white
        errors = values - coefficients @ terms
    return coefficients, errors, white
