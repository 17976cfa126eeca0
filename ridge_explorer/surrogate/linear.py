"""A linear fit, shrunk towards the mean as far as the runs ask."""

from functools import partial

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.numerics.subspaces import orthonormalise
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.candidate import Candidate
from ridge_explorer.surrogate.sample import Sample

_PENALTIES = np.logspace(4, -8, 49)


def linear_candidate(sample: Sample, dimension: int, penalty: float | None = None) -> Candidate:
    """A `penalty` of 0 gives least squares and infinity the mean. None takes the likeliest."""
    refit = partial(_refit, sample, dimension, penalty)
    return Candidate(*shrunk_linear(sample, dimension, penalty), refit)


def shrunk_linear(
    sample: Sample, dimension: int = 1, penalty: float | None = None
) -> tuple[PolynomialRidge, Array]:
    """Ridge regression of standardised runs, and its leave-one-out errors.

    Directions past the first have no effect.
    """
    x, y = sample.points - sample.points.mean(axis=0), sample.values - sample.values.mean()
    n_runs, m = x.shape
    squares, vectors = np.linalg.eigh(x.T @ x if m < n_runs else x @ x.T)
    kept = squares > 1e-10 * squares[-1]
    squares, vectors = squares[kept], vectors[:, kept]
    left = x @ (vectors / np.sqrt(squares)) if m < n_runs else vectors
    projected = y @ left
    penalty = _likeliest_penalty(squares, projected, y) if penalty is None else penalty
    shares = squares / (squares + penalty)
    leverage = 1 / n_runs + left**2 @ shares
    errors = (y - left @ (shares * projected)) / np.maximum(1 - leverage, 1e-15)
    slope = (left @ (shares * projected / squares)) @ x

    weights = orthonormalise(np.column_stack([slope, np.eye(m, dimension - 1)]))
    coefficients, energy = np.zeros(count_terms(dimension, 1)), np.zeros((dimension, dimension))
    coefficients[:2], energy[0, 0] = (sample.values.mean(), slope @ weights[:, 0]), 1.0
    function = PolynomialRidge(sample.points.mean(axis=0), weights, coefficients, 1, energy)
    return function, errors


def _refit(
    sample: Sample, dimension: int, penalty: float | None, rows: Indices, fold: int
) -> PolynomialRidge:
    return shrunk_linear(sample.take(rows), dimension, penalty)[0]


def _likeliest_penalty(squares: Array, projected: Array, values: Array) -> float:
    """The posterior mean of its logarithm. Few runs cannot rule noise out, so it expects some.

    It is zero if the least penalty is the likeliest, as for an exactly linear output.
    """
    penalties = len(values) * _PENALTIES
    left_over = penalties[:, None] / (squares + penalties[:, None])
    outside = max(float(values @ values - projected @ projected), 0) + 1e-200
    fit = (len(values) - 1) * np.log(outside + left_over @ projected**2)
    belief = np.log(_PENALTIES / (1 + _PENALTIES))
    scores = (np.log(left_over).sum(axis=1) - fit) / 2 + belief
    if scores.argmax() == len(scores) - 1:
        return 0.0
    return float(np.exp(np.average(np.log(penalties), weights=np.exp(scores - scores.max()))))
