"""Search over dimension and degree for the polynomial ridge that the runs support best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.least_squares import whitener
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.numerics.subspaces import orthonormalise
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.ridge.problem import Problem, Step
from ridge_explorer.ridge.starts import starts_from_values
from ridge_explorer.surrogate.candidate import Candidate, Remembered
from ridge_explorer.surrogate.folds import Folds
from ridge_explorer.surrogate.least_squares import active_directions, converge, least_squares_ridge
from ridge_explorer.surrogate.sample import Sample

_EXACT = 1e-9
# A fit has settled when a step lowers its residual by less than this share.
_SETTLED = 0.01
_RUNS_PER_UNKNOWN, _SPARE_RUNS, _MOVED_PER_GROUP = 2.5, 150, 1.5
_MOST_DIMENSIONS, _DEGREES = 5, range(1, 9)
_MANY_TERMS, _MOST_UNKNOWNS, _MOST_ERRORS = 120, 1_000, 4_000


@dataclass(frozen=True, eq=False)
class _Fit:
    """`moved` counts the unknowns of the subspace that were fitted to the values."""

    ridge: PolynomialRidge
    moved: int
    score: float
    exact: bool


class PolynomialSearch:
    """Compares model orders by the Bayesian information criterion, on the first runs."""

    def __init__(
        self, sample: Sample, folds: Folds, dimension: int | None, degree: int | None, seed: int
    ) -> None:
        self._sample, self._folds, self._seed = sample, folds, seed
        # A higher degree could do anything between the levels of a grid.
        highest = max(2, folds.grid_levels - 1) if folds.grid_levels else None
        self._degrees = _DEGREES[:highest] if degree is None else [degree]
        wanted = max(500, 15 * sample.n_inputs, 4 * count_terms(3, degree or 1))
        self._some = sample.take(slice(min(wanted, 4_000)))
        self._problem = Problem(self._some.points, self._some.values)
        self._room = min(0.8 * len(self._some), len(self._some) - 3, _MOST_UNKNOWNS)
        self._active = active_directions(self._some, dimension or _MOST_DIMENSIONS)
        self._found: dict[int, _Fit | None] = {}

    def best(self, dimensions: Sequence[int]) -> Candidate | None:
        """The best with one of these dimensions, or None if the runs are too few for any."""
        trials = [t for t in self._climb(dimensions) if t.ridge.dimension in dimensions]
        best = min(trials, key=lambda trial: (self._is_unwieldy(trial), trial.score), default=None)
        return self._on_all_runs(best) if best else None

    def _is_unwieldy(self, trial: _Fit) -> bool:
        """A high order on few runs takes seconds to validate, and then proves to be overfitted."""
        large = len(trial.ridge.coefficients) > _MANY_TERMS and trial.ridge.degree > 2
        return large and not trial.exact and not _is_well_determined(trial, self._folds)

    def _climb(self, dimensions: Sequence[int]) -> Iterator[_Fit]:
        """Add directions while they help, with a second try up to four; then drop the last."""
        best: _Fit | None = None
        for n in dimensions[:_MOST_DIMENSIONS]:
            if n not in self._found:
                self._found[n] = self._with_dimension(n)
            if (trial := self._found[n]) is None:
                break
            yield trial
            if best is None or trial.score < best.score:
                best = trial
            if trial.exact or n >= best.ridge.dimension + 1 + (n < 4):
                break
        if best and best.moved and best.ridge.dimension - 1 in dimensions:
            yield from self._sweep(self._problem.standardise(best.ridge.basis[:, :-1]), free=True)
        if not (best and best.exact) and self._quadratic:
            yield self._quadratic

    def _with_dimension(self, n: int) -> _Fit | None:
        trials = [] if self._active is None else list(self._sweep(self._active[:, :n], free=False))
        degrees = [p for p in self._degrees if self._fits(n, p, free=True)]
        if degrees and not any(trial.exact for trial in trials):
            degree = min(degrees, key=lambda p: abs(p - 3))
            fits = [self._converge(start, degree, 8) for start in self._starts(n, degree)]
            start = min(fits, key=lambda step: step.residual).ridge.weights
            trials += self._sweep(self._problem.standardise(start), free=True)
        return min(trials, key=lambda trial: trial.score, default=None)

    def _starts(self, n: int, degree: int) -> Iterator[Array]:
        if self._active is not None:
            yield self._active[:, :n]
        if self._quadratic and n <= self._quadratic.ridge.dimension:
            yield self._problem.standardise(self._quadratic.ridge.basis[:, :n])
        count = 1 if n > 2 and self._active is not None else 2
        yield from islice(starts_from_values(self._problem, n, degree, self._seed), count)

    def _sweep(self, start: Array, free: bool) -> Iterator[_Fit]:
        """Raise the degree until two more have not helped. `free` lets the subspace move."""
        (m, n), best = start.shape, None
        for degree in self._degrees:
            if not self._fits(n, degree, free):
                return
            if degree == 1 and n > 1 and free and len(self._degrees) > 1:
                continue
            step = self._converge(start, degree, 6 * free)
            if free and step.residual < 1e-3 * len(self._some):
                step = self._converge(self._start(step), degree, 15)
            yield (trial := self._trial(step, moved=n * (m - n) * free))
            if best is None or trial.score < best.score:
                best, start = trial, self._start(step) if degree > 2 else start
            if trial.exact or degree >= best.ridge.degree + 2:
                return

    @cached_property
    def _quadratic(self) -> _Fit | None:
        """A quadratic in all inputs needs no start. Directions that it does not use are dropped."""
        m = self._some.n_inputs
        if 2 not in self._degrees or not self._fits(m, 2, free=False):
            return None
        ridge = converge(self._problem, np.eye(m), 2).ridge
        energies = np.linalg.eigvalsh(ridge.energy)
        n = max(1, int(np.sum(energies > 1e-14 * energies[-1])))
        step = converge(self._problem, self._problem.standardise(ridge.basis[:, :n]), 2, 0)
        return self._trial(step, moved=n * (m - n))

    def _converge(self, start: Array, degree: int, iterations: int) -> Step:
        return converge(self._problem, start, degree, iterations, _SETTLED)

    def _start(self, step: Step) -> Array:
        return self._problem.standardise(step.ridge.weights)

    def _fits(self, n: int, degree: int, free: bool) -> bool:
        """Whether the runs can determine this model order. Directions need independent runs."""
        moved = free * n * (self._some.n_inputs - n)
        independent = moved <= _MOVED_PER_GROUP * self._folds.n_groups
        return independent and count_terms(n, degree) + moved <= self._room

    def _trial(self, step: Step, moved: int) -> _Fit:
        n_runs, unknowns = len(self._some), len(step.ridge.coefficients) + moved
        variance = max(step.residual / (n_runs - unknowns), _EXACT**2)
        score = n_runs * np.log(variance) + unknowns * np.log(n_runs)
        return _Fit(step.ridge, moved, score, exact=variance <= _EXACT**2)

    def _on_all_runs(self, trial: _Fit) -> Candidate:
        """Leave-one-out errors come from the fit linearised in its coefficients and subspace."""
        problem, degree = Problem(self._sample.points, self._sample.values), trial.ridge.degree
        start = problem.standardise(trial.ridge.weights)
        ridge = converge(problem, start, degree, iterations=10 * bool(trial.moved)).ridge
        profile = problem.profile(problem.standardise(ridge.weights), degree)
        terms, n_runs = profile.terms[:, :_MOST_ERRORS], len(self._sample)
        if trial.moved:
            others = orthonormalise(profile.basis, complete=True)[:, ridge.dimension :]
            across = others.T @ problem.points[:, :_MOST_ERRORS]
            terms = np.vstack(
                [terms, *(across * slope[:_MOST_ERRORS] for slope in profile.slopes())]
            )
        leverage = np.sum((whitener(terms) @ terms) ** 2, axis=0) * terms.shape[1] / n_runs
        some = self._sample.take(slice(_MOST_ERRORS))
        errors = (some.values - ridge.predict(some.points)) / np.maximum(1 - leverage, 1e-3)
        # Linearising cannot see that the start and the order were chosen on these runs too.
        errors *= 1 + trial.moved / n_runs
        refit = partial(_refit, self._sample, self._folds, replace(trial, ridge=ridge), self._seed)
        return Candidate(ridge, errors, Remembered(refit))


def _is_well_determined(fit: _Fit, folds: Folds) -> bool:
    unknowns = len(fit.ridge.coefficients) + fit.moved
    return folds.n_groups >= min(_RUNS_PER_UNKNOWN * unknowns, unknowns + _SPARE_RUNS)


def _refit(
    sample: Sample, folds: Folds, fit: _Fit, seed: int, rows: Indices, fold: int
) -> PolynomialRidge:
    """The same order, with its subspace and coefficients fitted to these rows alone.

    With few runs per unknown, the local minimum found on all the runs remembers the held-out
    ones. The search then starts afresh, and that minimum counts only if it is ten times lower.
    """
    training, (m, n), degree = sample.take(rows), fit.ridge.weights.shape, fit.ridge.degree
    problem = Problem(training.points, training.values)
    if not fit.moved:
        active = active_directions(training, n) if n < m else np.eye(m)
        if active is not None:
            return converge(problem, active, degree, 0).ridge
    start = problem.standardise(fit.ridge.weights)
    warm = converge(problem, start, degree, 15, _SETTLED / 10)
    if _is_well_determined(fit, folds):
        return warm.ridge
    cold = least_squares_ridge(training, n, degree, seed, quick=True)
    residual = np.sum((training.values - cold.predict(training.points)) ** 2)
    return warm.ridge if residual > 10 * warm.residual and not folds.related else cold
