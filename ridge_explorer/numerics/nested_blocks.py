"""The norms of a matrix's lower left blocks, [k:, :k] for k = 1, 2, …, of many matrices at once."""

import numpy as np

from ridge_explorer.numerics.arrays import Array

_MOST_EXACT, _STEPS, _CHUNK_FLOATS, _HALVINGS = 24, 9, 1 << 16, 20


def block_norms(matrices: Array) -> Array:
    """For (count, m, K + 1) matrices, the largest singular value of each block, as (count, K).

    They are exact for a few blocks. Many take a few Lanczos steps together, as whole products.
    """
    count, m, columns = matrices.shape
    if columns - 1 > _MOST_EXACT:
        step = max(1, _CHUNK_FLOATS // (m * columns))
        parts = [_bidiagonal(matrices[start : start + step]) for start in range(0, count, step)]
        return _largest_singular_value(*np.concatenate(parts, axis=2).astype(float))
    squares = np.empty((count, columns - 1))
    for k in range(1, columns):
        block = matrices[:, k:, :k]
        gram = block.mT @ block if k <= m - k else block @ block.mT
        squares[:, k - 1] = np.linalg.eigvalsh(gram)[:, -1]
    return np.sqrt(squares.clip(0))


def _bidiagonal(matrices: Array) -> np.ndarray:
    """Golub and Kahan's two diagonals, as (2, steps, count, K). Column k is block k's vector."""
    whole = matrices[..., :-1].astype(np.float32, order="C")
    turned = np.ascontiguousarray(whole.mT)
    below = np.tri(whole.shape[1], whole.shape[2], k=-1, dtype=np.float32)
    beside = np.tri(whole.shape[2], dtype=np.float32).T.copy()
    # Each block starts from its columns' squared lengths, which favour the ones that count.
    right = (turned * turned) @ below * beside
    left, diagonals = np.zeros_like(whole), np.zeros((2, _STEPS, *whole.shape[::2]), np.float32)
    right /= right.max(axis=1, keepdims=True).clip(1e-30)
    length = _normalise(right)
    for step in range(_STEPS):
        left *= -length[:, None]
        left += (whole @ right) * below
        length = diagonals[0, step] = _normalise(left)
        right *= -length[:, None]
        right += (turned @ left) * beside
        length = diagonals[1, step] = _normalise(right)
    return diagonals


def _normalise(vectors: np.ndarray) -> np.ndarray:
    """In place, giving the lengths. A vector that has all but vanished becomes zero."""
    lengths = np.sqrt(np.einsum("bik,bik->bk", vectors, vectors))
    vectors *= ((lengths > 1e-17) / lengths.clip(1e-17))[:, None]
    return lengths


def _largest_singular_value(main: Array, upper: Array) -> Array:
    """By bisection: x is above every eigenvalue of BBᵀ if x − BBᵀ has only positive pivots."""
    diagonal, couplings = main**2 + upper**2, (upper[:-1] * main[1:]) ** 2
    low = diagonal.max(axis=0)
    high = 3 * low
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        pivot = middle - diagonal[0]
        above = pivot > 0
        for entry, coupling in zip(diagonal[1:], couplings, strict=True):
            pivot = middle - entry - coupling / np.where(above, pivot, 1.0)
            above &= pivot > 0
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    return np.sqrt(low)
