"""A linear fit, shrunk towards the mean as far as leave-one-out errors ask."""

import numpy as np

from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.numerics.subspaces import orthonormalise
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.sample import Sample

_PENALTIES = np.logspace(6, -6, 25)


def shrunk_linear(sample: Sample, dimension: int) -> Surrogate:
    """Ridge regression of standardised runs. Directions past the first have no effect."""
    x, y = sample.points - sample.points.mean(axis=0), sample.values - sample.values.mean()
    n_runs, m = x.shape
    squares, vectors = np.linalg.eigh(x.T @ x if m < n_runs else x @ x.T)
    kept = squares > 1e-10 * squares[-1]
    squares, vectors = squares[kept], vectors[:, kept]
    left = x @ (vectors / np.sqrt(squares)) if m < n_runs else vectors
    shares = squares[:, None] / (squares[:, None] + n_runs * _PENALTIES)
    fitted = shares * (y @ left)[:, None]
    errors = (y[:, None] - left @ fitted) / np.maximum(1 - 1 / n_runs - left**2 @ shares, 1e-12)
    best = np.argmin(np.sum(errors**2, axis=0))
    slope = (left @ (fitted[:, best] / squares)) @ x

    weights = orthonormalise(np.column_stack([slope, np.eye(m, dimension - 1)]))
    coefficients, energy = np.zeros(count_terms(dimension, 1)), np.zeros((dimension, dimension))
    coefficients[:2], energy[0, 0] = (sample.values.mean(), slope @ weights[:, 0]), 1.0
    function = PolynomialRidge(sample.points.mean(axis=0), weights, coefficients, 1, energy)
    return Surrogate(function, errors[:, best])
