"""One direction from the slope of the least-squares plane."""

import numpy as np
from scipy.linalg import lapack

from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.subspace.fitted import ScaledRuns

NEGLIGIBLE = 1e-11


def fit_plane(terms: Array, values: Array, counts: Array, penalty: float) -> tuple[float, Array]:
    """The a and b that minimise the counted mean of (values − a − terms @ b)² plus penalty·‖b‖².

    `terms` is (runs, terms), of about unit variance. There may be fewer runs than terms.
    """
    drawn = np.flatnonzero(counts)
    shares, rows = counts[drawn] / counts.sum(), terms[drawn]
    centre, mean = shares @ rows, shares @ values[drawn]
    rows -= centre
    rows *= np.sqrt(shares)[:, None]
    right = (values[drawn] - mean) * np.sqrt(shares)
    wide = len(rows) <= rows.shape[1]
    gram = rows @ rows.T if wide else rows.T @ rows
    gram.flat[:: len(gram) + 1] += max(penalty, 1e-14 * gram.trace())
    solution = lapack.dposv(gram, right if wide else right @ rows, lower=True)[1]
    slope = solution @ rows if wide else solution
    return float(mean - centre @ slope), slope


class Linear:
    """f ≈ a + bᵀz, so C = bbᵀ. With too few runs to fix b, it is the shortest that fits."""

    rank = 1

    def __init__(self, sample: ScaledRuns) -> None:
        n_runs, m = sample.points.shape
        self.scale = standard_deviation(sample.points)
        self.centre = sample.points.mean(axis=0)
        self.standard, self._values = (sample.points - self.centre) / self.scale, sample.values
        self._level, self.slope = fit_plane(
            self.standard, self._values, np.ones(n_runs), NEGLIGIBLE
        )
        self.flops = 5e6 + n_runs * m * (min(m, n_runs) + 100.0)

    def predict(self, points: Array) -> Array:
        return self._level + (points - self.centre) @ (self.slope / self.scale)

    def factor(self, counts: Array) -> Array:
        return fit_plane(self.standard, self._values, counts, NEGLIGIBLE)[1][None] / self.scale
