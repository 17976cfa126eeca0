"""Choose a surrogate's profile, dimension and degree from the training runs alone."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import r_squared
from ridge_explorer.numerics.groups import find_groups
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.numerics.splits import folds
from ridge_explorer.progress import track
from ridge_explorer.ridge.problem import check_form
from ridge_explorer.surrogate.candidate import loss
from ridge_explorer.surrogate.linear import shrunk_linear
from ridge_explorer.surrogate.model import Surrogate, rms
from ridge_explorer.surrogate.plain import plain_errors, plain_ridge
from ridge_explorer.surrogate.polynomials import PolynomialSearch
from ridge_explorer.surrogate.process.fitted import Process
from ridge_explorer.surrogate.process.search import (
    process_from_gradients,
    process_from_values,
    process_on,
)
from ridge_explorer.surrogate.sample import Sample, as_sample
from ridge_explorer.surrogate.standard import Standardised
from ridge_explorer.surrogate.transform import TransformedRidge
from ridge_explorer.surrogate.verdict import Fold, Validation

_WORTH_IT, _NEGLIGIBLE = 0.97, 1e-6
_FEWEST_FOR_PROCESS, _FEW_RUNS = 8, 750
_MOST_PROCESS_DIRECTIONS = 256


@one_blas_thread
def fit_surrogate(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    dimension: int | None = None,
    degree: int | None = None,
    max_dimension: int | None = None,
    seed: int = 0,
    zeros: ArrayLike | None = None,
    log_output: bool = True,
    executor: Executor | None = None,
) -> Surrogate:
    """Fit `values` (runs,) at `points` (runs, m), in any units, and estimate the error.

    `gradients` (runs, m) are in the same units, NaN where unknown, and used only if they help.
    With both `dimension` and `degree` the result is the least-squares polynomial ridge. Otherwise
    it is the simplest form whose held-out error no other clearly beats.
    """
    sample = as_sample(points, values, gradients, seed)
    check_request(sample, dimension, degree, max_dimension)

    def fit(runs: Sample) -> Surrogate:
        if dimension and degree:
            return _plain(runs, dimension, degree, seed)
        return Selection(runs, dimension, degree, seed).best(max_dimension)

    model, groups = fit(sample), find_groups(sample.points)
    if groups.count < 3:
        return model
    predicted, found = np.empty((3 + min(sample.n_inputs, 6), len(sample))), []
    for kept, held in folds(groups.labels, 5, seed):
        runs, x = sample.take(kept), sample.points[held]
        fold = TransformedRidge(fit(runs).function)
        found.append(Fold(fold, held))
        linear = plain_ridge(runs, 1, 1, seed, quick=True).predict(x)
        predicted[:3, held] = fold.predict(x), linear, np.full(len(x), runs.values.mean())
        for n in range(1, len(predicted) - 2):
            basis, centre = fold.basis[:, :n], runs.points.mean(axis=0)
            predicted[2 + n, held] = fold.predict(centre + (x - centre) @ basis @ basis.T)
    errors, scores = sample.values - predicted, [r_squared(sample.values, p) for p in predicted]
    validation = Validation(
        np.arange(len(sample)),
        predicted[0],
        scores[0],
        rms(errors[0]),
        rms(errors[2]),
        rms(errors[1]),
        np.maximum.accumulate(scores[3:]),
        None,
        None,
        groups.description,
        groups.count,
        sample.n_inputs,
        tuple(found),
    )
    return replace(model, errors=errors[0], validation=validation)


@one_blas_thread
def quick_surrogate(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    seed: int = 0,
    zeros: ArrayLike | None = None,
    log_output: bool = True,
) -> Surrogate:
    """A provisional model for a first picture. It has no validation."""
    return Selection(as_sample(points, values, gradients, seed), None, 2, seed).best(2)


def check_request(
    sample: Sample, dimension: int | None, degree: int | None, max_dimension: int | None = None
) -> None:
    if max_dimension is not None:
        limits.whole_number(max_dimension, 1, limits.INPUTS, "max_dimension")
    if dimension is not None:
        limits.whole_number(dimension, 1, sample.n_inputs, "The dimension")
        if max_dimension and dimension > max_dimension:
            raise InputError(f"The dimension, {dimension}, is over max_dimension, {max_dimension}.")
    if degree is not None:
        check_form(len(sample), sample.n_inputs, dimension or 1, degree)


class Selection:
    """The candidates for one set of runs, fitted once however many caps on n are asked about."""

    def __init__(self, given: Sample, dimension: int | None, degree: int | None, seed: int) -> None:
        self._given, self._dimension, self._degree, self._seed = given, dimension, degree, seed
        self._standard = Standardised(given, dimension or 1, seed)
        self._sample = self._standard.sample
        self._polynomials = PolynomialSearch(self._sample, dimension, degree, seed)
        self._full: Process | None = None

    def best(self, max_dimension: int | None = None) -> Surrogate:
        most = min(max_dimension or limits.INPUTS, self._sample.n_inputs)
        best = None
        for candidate in track([self._linear, self._polynomial, self._process], "Fitting"):
            model = candidate(most, best)
            if model and (best is None or _beats(model, best, _WORTH_IT)):
                best = model
            if best and rms(best.errors) < _NEGLIGIBLE:
                break
        if best is None:
            return _plain(self._given, 1, self._degree or 1, self._seed)
        return self._standard.restore(best)

    def _linear(self, most: int, best: Surrogate | None) -> Surrogate | None:
        return self._shrunk if self._degree in {None, 1} else None

    @cached_property
    def _shrunk(self) -> Surrogate:
        return shrunk_linear(self._sample, self._dimension or 1)

    def _polynomial(self, most: int, best: Surrogate | None) -> Surrogate | None:
        return self._polynomials.best([self._dimension] if self._dimension else range(1, most + 1))

    def _process(self, most: int, best: Surrogate | None) -> Surrogate | None:
        sample, dimension = self._sample, self._dimension
        too_little = (
            len(sample) < _FEWEST_FOR_PROCESS or not sample.values.min() < 0 < sample.values.max()
        )
        if (
            best is None
            or self._degree
            or too_little
            or (dimension or 1) > _MOST_PROCESS_DIRECTIONS
        ):
            return None
        self._full = self._full or self._full_process(best)
        return self._full.on(dimension) if dimension else self._full.smallest(most)

    def _full_process(self, rival: Surrogate) -> Process:
        """Gradients must earn their place against a fit that ignores them."""
        sample, at_least, seed = self._sample, self._dimension or 1, self._seed
        informed = process_from_gradients(sample, at_least) if sample.has_gradient.any() else None
        if informed and len(sample) > _FEW_RUNS and _plainly_helped(informed, rival, sample):
            return informed
        best = process_from_values(sample, at_least, seed)
        if informed and _beats(informed, best, 1.0):
            best = informed
        if (rival.degree or 0) > 3 and not _beats(best, rival, _WORTH_IT):
            # The polynomial found the subspace, but its high degree hints at another profile.
            return process_on(sample, rival.basis, seed)
        return best


def _plainly_helped(informed: Process, rival: Surrogate, sample: Sample) -> bool:
    """With many runs, the second fit is skipped if the gradients are no noisier than the fit."""
    mismatch = informed.gradient_mismatch(sample)
    return _beats(informed, rival, 0.8) and mismatch < min(0.35, 6 * rms(informed.errors))


def _beats(model: Surrogate | Process, other: Surrogate | Process, factor: float) -> bool:
    """Compared on the runs for which both have errors."""
    shared = min(len(model.errors), len(other.errors))
    return loss(model.errors[:shared]) < factor * loss(other.errors[:shared])


def _plain(sample: Sample, dimension: int, degree: int, seed: int) -> Surrogate:
    form = dimension, degree, seed
    return Surrogate(plain_ridge(sample, *form), plain_errors(sample, *form))
