"""The paper's polynomial ridge, of a given dimension and degree, as a candidate."""

from functools import partial

import numpy as np

from ridge_explorer.numerics.arrays import Indices
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.candidate import Candidate
from ridge_explorer.surrogate.folds import Folds
from ridge_explorer.surrogate.least_squares import least_squares_ridge
from ridge_explorer.surrogate.sample import Sample
from ridge_explorer.surrogate.trial import Setting

_MOST_RUNS_FOR_FOLDS = 10_000


def fixed_candidate(
    given: Sample, setting: Setting, dimension: int, degree: int, seed: int
) -> Candidate:
    """It is the least-squares fit to all the `given` runs, each repeat included."""
    function = least_squares_ridge(setting.standard.apply(given), dimension, degree, seed)
    runs, folds = setting.standard.apply(setting.given), setting.given_folds
    return Candidate(function, np.empty(0), partial(_refit, runs, folds, dimension, degree, seed))


def _refit(
    runs: Sample, folds: Folds, dimension: int, degree: int, seed: int, rows: Indices, fold: int
) -> PolynomialRidge:
    training = runs.take(folds.training(fold)).at_most(_MOST_RUNS_FOR_FOLDS, seed)
    return least_squares_ridge(training, dimension, degree, seed)
