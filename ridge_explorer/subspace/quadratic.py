"""The active subspace of a least-squares quadratic, penalised as far as the runs require."""

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.subspaces import orthonormalise
from ridge_explorer.progress import checkpoint
from ridge_explorer.subspace.fitted import ScaledRuns, curved_directions
from ridge_explorer.subspace.linear import NEGLIGIBLE, Linear, fit_plane

_MOST_CURVED = 30
_MOST_CELLS = 2e7


class Quadratic:
    """f ≈ a + bᵀz + zᵀHz/2, so C = bbᵀ + H·diag(E z²)·H.

    With very many inputs or runs, H is confined to the slope and the most curved directions.
    """

    def __init__(self, sample: ScaledRuns) -> None:
        n_runs, m = sample.points.shape
        self._sample, self._linear = sample, Linear(sample)
        self._curved = self._directions(
            min(_MOST_CURVED, max(4, int(np.sqrt(2 * _MOST_CELLS / n_runs))))
        )
        k = self._curved.shape[1]
        self._pairs = np.triu_indices(k)
        # The penalty treats all directions alike, and expects less of H in all than of b.
        self._weights = np.where(np.equal(*self._pairs), 1.0, np.sqrt(2)) / np.sqrt(4 * k)
        self._terms = self._expand(self._linear.standard)
        self._penalty = _best_penalty(self._terms, sample.values)
        self._fit = fit_plane(self._terms, sample.values, np.ones(n_runs), self._penalty)
        n_terms = self._terms.shape[1]
        self.rank = max(1, min(m, k + 1, n_runs // (m + 1)))
        self.flops = 1e7 + n_runs * n_terms * (min(n_terms, n_runs) + 100.0)

    def predict(self, points: Array) -> Array:
        level, coefficients = self._fit
        standard = (points - self._linear.centre) / self._linear.scale
        return level + self._expand(standard) @ coefficients

    def factor(self, counts: Array) -> Array:
        _, coefficients = fit_plane(self._terms, self._sample.values, counts, self._penalty)
        (m, k), scale = self._curved.shape, self._linear.scale
        upper = np.zeros((k, k))
        upper[self._pairs] = coefficients[m:] * self._weights
        directions = self._curved / scale[:, None]
        half = (upper + upper.T) @ directions.T  # H = directions @ half
        slope = coefficients[:m] / scale - self._linear.centre @ directions @ half
        root = np.linalg.qr(np.sqrt(self._sample.variances)[:, None] * directions, mode="r")
        return np.vstack([slope, root @ half])

    def _directions(self, most: int) -> Array:
        linear = self._linear
        if len(linear.slope) <= most:
            return np.eye(len(linear.slope))
        trend = orthonormalise(linear.slope[:, None])
        errors = self._sample.values - linear.predict(self._sample.points)
        return np.hstack([trend, curved_directions(linear.standard, errors, trend, most - 1)])

    def _expand(self, standard: Array) -> Array:
        coordinates, (first, second) = standard @ self._curved, self._pairs
        return np.hstack([standard, coordinates[:, first] * coordinates[:, second] * self._weights])


def _best_penalty(terms: Array, values: Array) -> float:
    """The penalty of `fit_plane` with the least generalised cross-validation error."""
    n_runs = len(values)
    rows, centred = terms - terms.mean(axis=0), values - values.mean()
    wide = n_runs <= terms.shape[1]
    checkpoint()
    energies, vectors = np.linalg.eigh((rows @ rows.T if wide else rows.T @ rows) / n_runs)
    kept = energies > NEGLIGIBLE
    energies, vectors = energies[kept], vectors[:, kept]
    if wide:
        explained = (centred @ vectors) ** 2 / n_runs
    else:
        explained = (centred @ rows @ vectors / n_runs) ** 2 / energies
    penalties = np.geomspace(NEGLIGIBLE, 1e2, 53)
    shrunk = penalties[:, None] / (energies + penalties[:, None])
    errors = max(centred @ centred / n_runs - explained.sum(), 0.0) + shrunk**2 @ explained
    # Counting each fitted term a little extra keeps the choice away from interpolation.
    freedom = n_runs - 1 - 1.1 * (1 - shrunk).sum(axis=1)
    scores = np.where(freedom > 0, errors / np.maximum(freedom, 1e-9) ** 2, np.inf)
    return float(penalties[scores.argmin()])
