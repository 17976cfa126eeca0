"""The geometry of subspaces, each given by a basis in the columns of an (m, n) array."""

import numpy as np
from scipy.linalg import eigh, lapack

from ridge_explorer.numerics.arrays import Array

_MOST_FOR_SVD = 500


def orthonormalise(columns: Array, *, complete: bool = False) -> Array:
    """Gram-Schmidt on the columns, up to sign. `complete` appends a basis of the complement."""
    m, n = columns.shape
    reflectors = np.zeros((m, m if complete else n), order="F")
    reflectors[:, :n], scales, _, _ = lapack.dgeqrf(columns)
    return lapack.dorgqr(reflectors, scales, overwrite_a=True)[0]


def fix_signs(vectors: Array) -> Array:
    """Flip columns so that each one's largest component is positive."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return np.where(largest < 0, -vectors, vectors)


def random_basis(n_inputs: int, dimension: int, rng: np.random.Generator) -> Array:
    """A basis of a uniformly random subspace."""
    return orthonormalise(rng.standard_normal((n_inputs, dimension)))


def subspace_distance(first: Array, second: Array) -> float:
    """The sine of the largest principal angle between orthonormal bases, as in equation (31)."""
    return min(1.0, float(np.linalg.norm(second - first @ (first.T @ second), 2)))


def principal_directions(gradients: Array) -> tuple[Array, Array]:
    """The eigenvalues (m,) and eigenvectors (m, m) of GᵀG/M, in descending order.

    An SVD of G keeps eigenvalues below 1e-16·λ₁, which forming the product would lose.
    """
    n_runs, m = gradients.shape
    triangle = np.linalg.qr(gradients, mode="r") if n_runs > 2 * m else gradients
    _, singular, right = np.linalg.svd(triangle, full_matrices=n_runs < m)
    eigenvalues = np.zeros(m)
    eigenvalues[: len(singular)] = (singular / np.sqrt(n_runs)) ** 2
    return eigenvalues, fix_signs(right.T)


def leading_directions(gradients: Array, count: int) -> Array:
    """The first `count` eigenvectors of GᵀG, in columns.

    With many inputs they come from the smaller Gram matrix, in a fraction of an SVD's memory.
    """
    n_runs, m = gradients.shape
    if m <= _MOST_FOR_SVD or count > min(n_runs, m):
        return principal_directions(gradients)[1][:, :count]
    gram = gradients @ gradients.T if n_runs < m else gradients.T @ gradients
    vectors = eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1))[1][:, ::-1]
    return fix_signs(orthonormalise(gradients.T @ vectors) if n_runs < m else vectors)


def ordered_basis(weights: Array, energy: Array) -> Array:
    """An orthonormal basis of `weights`, in order of gradient energy.

    `energy` (n, n) is the gradient's mean outer product in the coordinates x @ weights.
    """
    weights = weights / np.abs(weights).max()
    span = orthonormalise(weights)
    mixing = span.T @ weights
    _, rotation = np.linalg.eigh(mixing @ energy @ mixing.T)
    return fix_signs(span @ rotation[:, ::-1])
