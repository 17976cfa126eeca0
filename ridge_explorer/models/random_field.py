"""The Karhunen-Loève expansion of exp(−‖x − y‖₁/β) on the unit square.

The kernel is a product of two one-dimensional ones, whose eigenfunctions are known sinusoids.
"""

import numpy as np

from ridge_explorer.numerics.arrays import Array


class KarhunenLoeve:
    """The leading eigenpairs. `eigenvalues` holds the γᵢ², in descending order."""

    def __init__(self, correlation_length: float, n_terms: int) -> None:
        beta = correlation_length
        self._frequencies = _frequencies(beta, n_terms)
        line = 2 * beta / (1 + (beta * self._frequencies) ** 2)
        self._norms = np.sqrt((1 + line) / 2)
        self._phases = np.arctan(beta * self._frequencies)
        products = np.outer(line, line)
        largest = np.argsort(-products, axis=None, kind="stable")[:n_terms]
        self._across, self._up = np.unravel_index(largest, products.shape)
        self.eigenvalues: Array = products[self._across, self._up]

    def modes(self, x: Array, y: Array) -> Array:
        """γᵢφᵢ at the positions, shape (*positions, terms), so that log a = modes @ θ."""
        shapes = self._line(x)[..., self._across] * self._line(y)[..., self._up]
        return shapes * np.sqrt(self.eigenvalues)

    def _line(self, x: Array) -> Array:
        return np.sin(x[..., None] * self._frequencies + self._phases) / self._norms


def _frequencies(beta: float, count: int) -> Array:
    """The roots of ω + 2·arctan(βω) = kπ. It is concave, so Newton's steps rise to them."""
    targets = np.pi * np.arange(1, count + 1)
    roots = targets - np.pi
    for _ in range(30):
        slopes = 1 + 2 * beta / (1 + (beta * roots) ** 2)
        roots -= (roots + 2 * np.arctan(beta * roots) - targets) / slopes
    return roots
