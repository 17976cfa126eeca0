"""Choose and fit a surrogate."""

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.plain import plain_ridge
from ridge_explorer.surrogate.sample import as_sample


def fit_surrogate(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    dimension: int | None = None,
    degree: int | None = None,
    max_dimension: int | None = None,
    seed: int = 0,
) -> Surrogate:
    """A polynomial ridge, with its errors on held-out runs."""
    sample = as_sample(points, values, gradients, seed)
    form = dimension or min(2, max_dimension or 2, sample.n_inputs), degree or 3, seed
    errors = [
        sample.values[held] - plain_ridge(sample.take(kept), *form).predict(sample.points[held])
        for kept, held in sample.splits(seed)
    ]
    return Surrogate(plain_ridge(sample, *form), np.concatenate(errors))
