"""The paper's polynomial fits on the training share of the runs, as Explore shows them."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, rms
from ridge_explorer.numerics.groups import find_groups
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.numerics.splits import hold_out
from ridge_explorer.ridge.multistart import Fitters, Multistart
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.ridge.problem import Problem, check_order
from ridge_explorer.ridge.starts import paper_starts
from ridge_explorer.ridge.varpro import varpro_steps
from ridge_explorer.sensitivity.spectrum import model_subspace
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.settings import View
from ridge_explorer.surrogate.options import Options
from ridge_explorer.surrogate.sample import as_sample
from ridge_explorer.surrogate.selection import chosen_function

_ROUNDING, _PREVIEWED, _QUICK_CELLS = 1e-9, 4, 1e6


class Fits:
    """Nothing here has seen the held-out runs, not even the active start."""

    def __init__(self, analysis: Analysis, view: View) -> None:
        self.analysis, self.view, self.dimension = analysis, view, view.dimension or 1
        source = analysis.model if analysis.from_model else analysis.estimator
        self._start = source, view.train_percent, view.gradient_runs
        self.key = *self._start, self.dimension, view.degree

    @property
    def split(self) -> tuple[Indices, Indices]:
        """Positions of the training runs and of the held-out runs."""
        analysis, share = self.analysis, self.view.train_percent
        groups = analysis.cache.get("groups", lambda: find_groups(analysis.samples[0]).labels)
        return analysis.cache.get(
            ("split", share), lambda: hold_out(groups, share / 100, analysis.seed)
        )

    def eigenvectors(self) -> Array:
        """The active directions of the training runs, signed like those of the spectrum."""
        analysis, view = self.analysis, self.view

        def estimate() -> Array:
            whole, training = analysis.subspace(view.gradient_runs), self.split[0]
            if analysis.from_model:
                return signed_like(self._model_eigenvectors(), whole.eigenvectors)
            estimator = whole.estimator
            if estimator == "gradients":
                usable = np.intersect1d(training, analysis.with_gradients())[: view.gradient_runs]
                training, estimator = (usable, estimator) if len(usable) else (training, "linear")
            vectors = next(analysis.estimate(training, estimator, n_boot=0)).eigenvectors
            return signed_like(vectors, whole.eigenvectors)

        return analysis.cache.get(("start", self._start), estimate)

    def _model_eigenvectors(self) -> Array:
        """Those of a model that is chosen and fitted like the output's, on the training runs."""
        analysis, training = self.analysis, self.split[0]
        points, values = (part[training] for part in analysis.samples)
        options = analysis.model_options
        sample = as_sample(points, values, None, analysis.seed, options.pop("discrete"))
        model = chosen_function(sample, Options(**options))
        domain, seed = analysis.domain, analysis.seed
        return model_subspace(model, domain, points, values, seed=seed).eigenvectors

    def on(self, basis: Array, iterations: int = 0, degree: int | None = None) -> PolynomialRidge:
        """The best polynomial along `basis`, or after moving it by variable projection."""
        problem, degree = self._problem(basis.shape[1]), degree or self.view.degree
        *_, last = varpro_steps(problem, problem.standardise(basis), degree, iterations)
        return last.ridge

    def companion(self, dimension: int, fitted: bool) -> PolynomialRidge:
        """A ridge of another dimension: on the active subspace, or fitted from there."""
        other = Fits(self.analysis, replace(self.view, dimension=dimension))
        return self.analysis.cache.get(
            ("companion", other.key, fitted),
            lambda: self.on(self.eigenvectors()[:, :dimension], 100 * fitted),
        )

    def first(self, dimension: int) -> PolynomialRidge:
        """The ridge that is shown before any fit has been started.

        That is the polynomial on the active subspace, unless a model's directions leave it worse
        than a linear fit. It then follows the linear trend, or is that fit itself.
        """
        active, (training, held_out) = self.companion(dimension, fitted=False), self.split
        if not self.analysis.from_model or len(held_out) < 2:
            return active
        points, values = self.analysis.samples
        x, y = (part[training] - part[training].mean(axis=0) for part in (points, values))
        trend = self.analysis.cache.get(
            ("trend", self.view.train_percent), lambda: np.linalg.lstsq(x, y)[0]
        )
        if not trend.any():
            return active
        basis = np.linalg.qr(np.column_stack([trend, self.eigenvectors()[:, : dimension - 1]]))[0]

        def error(ridge: PolynomialRidge) -> float:
            return rms(values[held_out] - ridge.predict(points[held_out]))

        linear = self.on(basis, degree=1)
        if error(active) <= error(linear) + _ROUNDING * rms(y):
            return active
        return min(self.on(basis), linear, key=error)

    @property
    def multistart_key(self) -> Hashable:
        view = self.view
        return "starts", self.key, view.method, view.iterations, view.descent_steps, view.n_random

    def multistart(self) -> Iterator[Multistart]:
        analysis, key, view = self.analysis, self.multistart_key, self.view

        def fitters() -> Fitters:
            _check_memory(len(self.split[0]), view)
            return self._fitters(self.dimension, view.iterations)

        return analysis.cache.stream(key, lambda: analysis.unfinished.get(key, fitters).stages())

    def at_the_starts(self) -> list[Multistart]:
        """Each start's best polynomial before any fitting, for as many n as is quick."""
        view, (n_runs, m) = self.view, self.analysis.samples[0].shape

        def compute() -> list[Multistart]:
            most = min(len(self.split[0]) / 2, _QUICK_CELLS / n_runs)
            sizes = [
                n for n in range(1, min(m, _PREVIEWED) + 1) if count_terms(n, view.degree) <= most
            ]
            return [next(self._fitters(n, 0).stages()) for n in sizes or [1]]

        return self.analysis.cache.get(self.starts_key, compute)

    @property
    def starts_key(self) -> Hashable:
        return "at the starts", self._start, self.view.degree, self.view.n_random

    def _fitters(self, dimension: int, iterations: int) -> Fitters:
        view, problem = self.view, self._problem(dimension)
        starts = paper_starts(self.eigenvectors(), dimension, view.n_random, self.analysis.seed)
        method = view.method if iterations else "varpro"
        return Fitters(problem, starts, view.degree, method, iterations, view.descent_steps)

    def _problem(self, dimension: int) -> Problem:
        (points, values), training = self.analysis.samples, self.split[0]
        check_order(len(training), points.shape[1], dimension, self.view.degree)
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
