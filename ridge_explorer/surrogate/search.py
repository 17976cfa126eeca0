"""The candidate models for one set of standardised runs, simplest first."""

from collections.abc import Iterator

from ridge_explorer import limits
from ridge_explorer.numerics.arrays import rms
from ridge_explorer.progress import track
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.candidate import WORTH_IT, Candidate, beats
from ridge_explorer.surrogate.folds import Folds
from ridge_explorer.surrogate.linear import linear_candidate
from ridge_explorer.surrogate.options import Options
from ridge_explorer.surrogate.polynomials import PolynomialSearch
from ridge_explorer.surrogate.process.fitted import Process
from ridge_explorer.surrogate.process.search import (
    process_from_gradients,
    process_from_values,
    process_on,
)
from ridge_explorer.surrogate.process.smoothed import smoothed
from ridge_explorer.surrogate.sample import Sample

_FEWEST_FOR_PROCESS, _FEW_RUNS = 8, 750
_MOST_PROCESS_DIRECTIONS = 256


class Search:
    """A linear fit, a polynomial ridge and a Gaussian process, as far as the options allow."""

    def __init__(self, sample: Sample, folds: Folds, options: Options) -> None:
        self._sample, self._folds, self._options = sample, folds, options
        self._most = min(options.max_dimension or limits.INPUTS, sample.n_inputs)
        self._best: Candidate | None = None

    def candidates(self) -> Iterator[Candidate]:
        """Each is fitted only when it is asked for."""
        for family in track([self._linear, self._polynomial, self._processes], "Fitting"):
            for candidate in family():
                if self._best is None or beats(candidate.errors, self._best.errors, WORTH_IT):
                    self._best = candidate
                yield candidate

    def _linear(self) -> Iterator[Candidate]:
        if self._options.degree in {None, 1}:
            yield linear_candidate(self._sample, self._options.dimension or 1)

    def _polynomial(self) -> Iterator[Candidate]:
        dimension, degree, seed = self._options.dimension, self._options.degree, self._options.seed
        search = PolynomialSearch(self._sample, self._folds, dimension, degree, seed)
        if best := search.best([dimension] if dimension else range(1, self._most + 1)):
            yield best

    def _processes(self) -> Iterator[Candidate]:
        options, values, rival = self._options, self._sample.values, self._best
        too_little = len(values) < _FEWEST_FOR_PROCESS or not values.min() < 0 < values.max()
        too_wide = (options.dimension or 1) > _MOST_PROCESS_DIRECTIONS
        if rival is None or options.degree or options.quick or too_little or too_wide:
            return
        process = self._full_process(rival)
        high = isinstance(rival.function, PolynomialRidge) and rival.function.degree > 3
        if high and not beats(process.errors, rival.errors, WORTH_IT):
            # The polynomial found the subspace, but its high degree hints at another profile.
            yield self._reduced(process_on(self._sample, self._folds, rival, options.seed))
        yield self._reduced(process)
        levels = self._folds.unchecked_levels(self._sample.points, self._sample.discrete)
        if levels and not self._sample.has_gradient.any():
            yield self._reduced(smoothed(process, levels))

    def _reduced(self, process: Process) -> Candidate:
        dimension = self._options.dimension
        return process.on(dimension) if dimension else process.smallest(self._most)

    def _full_process(self, rival: Candidate) -> Process:
        """Gradients must earn their place against a fit that ignores them."""
        sample, at_least, seed = self._sample, self._options.dimension or 1, self._options.seed
        informed = process_from_gradients(sample, at_least) if sample.has_gradient.any() else None
        if informed and len(sample) > _FEW_RUNS and _clearly_helped(informed, rival):
            return informed
        best = process_from_values(sample, self._folds, at_least, seed)
        return informed if informed and beats(informed.errors, best.errors, 1.0) else best


def _clearly_helped(informed: Process, rival: Candidate) -> bool:
    """With many runs, the second fit is skipped if the gradients are no noisier than the fit."""
    allowed = min(0.35, 6 * rms(informed.errors))
    return beats(informed.errors, rival.errors, 0.8) and informed.gradient_mismatch() < allowed
