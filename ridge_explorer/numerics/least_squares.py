"""Linear least squares with the terms in rows: fast when it can be, stable when it must be."""

import numpy as np
from scipy.linalg import lapack

from ridge_explorer.numerics.arrays import Array

# The normal equations square the condition number, so this keeps about eight digits.
_WORST_CONDITION = 1e4
_BLOCK = 600


def whitener(terms: Array) -> Array:
    """A (rank, terms) matrix L for which the rows of L @ terms are orthonormal."""
    gram = terms @ terms.T
    squares, factor = gram.diagonal(), _inverse_cholesky(gram)
    if factor is not None and np.vdot(factor, factor * squares) < _WORST_CONDITION**2:
        return factor
    norms = np.sqrt(np.where(squares > 0, squares, 1.0))
    triangle = np.asarray(np.linalg.qr(terms.T / norms, mode="r"))
    # SciPy's SVD would keep every other thread, and so every visitor, waiting until it ends.
    singular, right = np.linalg.svd(triangle, full_matrices=False)[1:]
    kept = singular > 1e-11 * singular[0]
    return right[kept] / singular[kept, None] / norms


def _inverse_cholesky(gram: Array) -> Array | None:
    """None unless `gram` is positive definite.

    A large matrix goes by halves, because SciPy's LAPACK calls keep every other thread waiting.
    """
    if len(gram) <= _BLOCK:
        factor, failed = lapack.dpotrf(gram, lower=True)
        if not failed:
            factor, failed = lapack.dtrtri(factor, lower=True, overwrite_c=True)
        return None if failed else factor
    half = len(gram) // 2
    if (top := _inverse_cholesky(gram[:half, :half])) is None:
        return None
    below = gram[half:, :half] @ top.T
    if (bottom := _inverse_cholesky(gram[half:, half:] - below @ below.T)) is None:
        return None
    return np.block([[top, np.zeros(below.T.shape)], [-bottom @ below @ top, bottom]])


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
