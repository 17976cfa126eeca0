"""The paper's polynomial fits on the training share of the runs, as Explore shows them."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.numerics.splits import hold_out
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.ridge.problem import Problem, check_form
from ridge_explorer.ridge.race import Race, race
from ridge_explorer.ridge.starts import paper_starts
from ridge_explorer.ridge.varpro import varpro_steps
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.settings import View


class Fits:
    """Nothing here has seen the held-out runs, not even the active start."""

    def __init__(self, analysis: Analysis, view: View) -> None:
        self.analysis, self.view, self.dimension = analysis, view, view.dimension or 1
        self._start = analysis.estimator, view.train_percent, view.gradient_runs
        self.key = *self._start, self.dimension, view.degree

    @property
    def split(self) -> tuple[Indices, Indices]:
        """Positions of the training runs and of the held-out runs."""
        analysis, share = self.analysis, self.view.train_percent
        return analysis.cache.get(
            ("split", share), lambda: hold_out(analysis.runs.groups, share / 100, analysis.seed)
        )

    def eigenvectors(self) -> Array:
        """The active directions of the training runs, signed like those of the spectrum."""
        analysis, view = self.analysis, self.view

        def estimate() -> Array:
            whole, training = analysis.subspace(view.gradient_runs), self.split[0]
            estimator = whole.estimator
            if estimator == "gradients":
                usable = np.intersect1d(training, analysis.with_gradients())[: view.gradient_runs]
                training, estimator = (usable, estimator) if len(usable) else (training, "linear")
            vectors = next(analysis.estimate(training, estimator, n_boot=0)).eigenvectors
            return signed_like(vectors, whole.eigenvectors)

        return analysis.cache.get(("start", self._start), estimate)

    def on(self, basis: Array, iterations: int = 0) -> PolynomialRidge:
        """The best polynomial along `basis`, or after moving it by variable projection."""
        problem = self._problem(basis.shape[1])
        *_, last = varpro_steps(problem, problem.standardise(basis), self.view.degree, iterations)
        return last.ridge

    def companion(self, dimension: int, fitted: bool) -> PolynomialRidge:
        """A ridge of another dimension: on the active subspace, or fitted from there."""
        other = Fits(self.analysis, replace(self.view, dimension=dimension))
        return self.analysis.cache.get(
            ("companion", other.key, fitted),
            lambda: self.on(self.eigenvectors()[:, :dimension], 100 * fitted),
        )

    @property
    def multistart_key(self) -> Hashable:
        view = self.view
        return "starts", self.key, view.method, view.iterations, view.descent_steps, view.n_random

    def multistart(self) -> Iterator[Race]:
        view, seed = self.view, self.analysis.seed

        def stages() -> Iterator[Race]:
            problem = self._problem(self.dimension)
            _check_memory(len(self.split[0]), view)
            starts = paper_starts(self.eigenvectors(), self.dimension, view.n_random, seed)
            return race(
                problem, starts, view.degree, view.method, view.iterations, view.descent_steps
            )

        return self.analysis.cache.stream(self.multistart_key, stages)

    def _problem(self, dimension: int) -> Problem:
        (points, values), training = self.analysis.samples, self.split[0]
        check_form(len(training), points.shape[1], dimension, self.view.degree)
        return self.analysis.training.get(
            self.view.train_percent,
            lambda: Problem(points[training], values[training]),
        )


def _check_memory(n_runs: int, view: View) -> None:
    """The fits advance side by side, and each holds its polynomial's terms at every run."""
    terms, starts = count_terms(view.dimension or 1, view.degree), view.n_random + 2
    megabytes = 8e-6 * starts * terms * (n_runs + terms)
    if megabytes > limits.FIT_MEGABYTES:
        raise InputError(
            f"{starts} fits of {terms:,} terms would take {megabytes:,.0f} MB, and the limit is "
            f"{limits.FIT_MEGABYTES} MB. Lower n, the degree or the number of random starts."
        )


def signed_like(vectors: Array, reference: Array) -> Array:
    """Flip each column that points against the reference's column of the same number."""
    return np.where(np.vecdot(vectors.T, reference.T[: vectors.shape[1]]) < 0, -vectors, vectors)
