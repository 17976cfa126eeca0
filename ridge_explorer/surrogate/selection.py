"""Fit a surrogate: choose its logarithms and its order from the runs, and validate it."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Array, Indices, Mask, rms, standard_deviation
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import track
from ridge_explorer.surrogate.assessment import error_model, validation
from ridge_explorer.surrogate.between_levels import with_swing
from ridge_explorer.surrogate.candidate import WORTH_IT, beats, loss
from ridge_explorer.surrogate.dimension_curve import r2_by_dimension
from ridge_explorer.surrogate.fixed import fixed_candidate
from ridge_explorer.surrogate.floor_and_ceiling import floor_and_ceiling
from ridge_explorer.surrogate.folds import Folds
from ridge_explorer.surrogate.linear import linear_candidate
from ridge_explorer.surrogate.logarithms import transforms_to_try
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.options import Options, as_zeros
from ridge_explorer.surrogate.sample import Sample, as_sample
from ridge_explorer.surrogate.search import Search
from ridge_explorer.surrogate.transform import Transform, TransformedRidge
from ridge_explorer.surrogate.trial import Setting, Trial

_MOST_RUNS, _MOST_CELLS = 40_000, 10_000_000
_NEGLIGIBLE, _WORTH_LOGARITHMS = 1e-6, 0.9
_CLEARLY_WORSE, _FAR_BETTER, _DISAPPOINTING = 1.03, 0.6, 2.0
_GROUPS_FOR_TEST = 20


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
    discrete: Mask | None = None,
    compare: bool = True,
    executor: Executor | None = None,
) -> Surrogate:
    """Fit `values` (runs,) at `points` (runs, m), in any units, and validate the fit.

    `gradients` (runs, m) are in the same units, NaN where unknown, and used only if they help.
    With both `dimension` and `degree` the result is the least-squares polynomial ridge. Otherwise
    it is the simplest model that no other clearly beats when held out, in logarithms if they help.

    `zeros` (m,) says where each input's physical zero lies in `points`, by default at 0; an input
    with NaN is never logged. Without `log_output` the output is never logged, nor is zero taken
    for its floor. If the order is restricted, `compare` also fits the unrestricted one, from which
    `r2_by_dimension` then comes. The folds are refitted on `executor`.

    `discrete` (m,) marks the inputs that are never between their levels. Without it, those are
    the inputs with two values.
    """
    sample = as_sample(points, values, gradients, seed, discrete)
    free = Options(seed=seed, zeros=as_zeros(zeros, sample.n_inputs), log_output=log_output)
    options = replace(free, dimension=dimension, degree=degree, max_dimension=max_dimension)
    options.check(sample)
    selection = _Selection(sample, options, executor)
    restricted = compare and bool(dimension or degree or max_dimension)
    requests = [selection, _Selection(sample, free, executor)] if restricted else [selection]
    trials = [request.best() for request in track(requests, "Fitting")]
    model = selection.surrogate(trials[0])
    if not selection.folds.n_checked:
        return model
    mean, linear = selection.baselines
    curve = r2_by_dimension(trials[-1], linear)
    if restricted:
        own = r2_by_dimension(trials[0], linear)
        length = max(len(curve), len(own))
        curve = np.maximum(*(np.pad(c, (0, length - len(c)), "edge") for c in (curve, own)))
    return replace(model, validation=validation(trials[0], mean, linear, curve, selection.rows))


@one_blas_thread
def quick_surrogate(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    seed: int = 0,
    zeros: ArrayLike | None = None,
    log_output: bool = True,
    discrete: Mask | None = None,
) -> Surrogate:
    """A provisional polynomial of one or two directions, never clearly worse than a linear fit.

    It has held-out errors and intervals, but no `validation`.
    """
    sample = as_sample(points, values, gradients, seed, discrete)
    zeros = as_zeros(zeros, sample.n_inputs)
    options = Options(seed=seed, zeros=zeros, log_output=log_output, max_dimension=2, quick=True)
    selection = _Selection(sample.at_most(min(2_000, 200_000 // sample.n_inputs), seed), options)
    return selection.surrogate(selection.best())


def chosen_function(sample: Sample, options: Options) -> TransformedRidge:
    """What `fit_surrogate` would predict with, without the cost of its intervals and verdict."""
    selection = _Selection(sample, options)
    return selection.function(selection.best())


class _Selection:
    """The choice of one model. Of a very large table it uses the random runs at `rows`."""

    def __init__(self, given: Sample, options: Options, executor: Executor | None = None) -> None:
        self._given, self._options, self._executor = given, options, executor
        most = min(_MOST_RUNS, _MOST_CELLS // given.n_inputs)
        self.rows: Indices = given.some_rows(most, options.seed)
        self._sample = given.at_most(most, options.seed)
        self.folds = Folds.of(self._sample.groups, options.seed)

    @cached_property
    def baselines(self) -> tuple[Trial, Trial]:
        """The mean, and the least-squares linear fit."""
        setting, dimension = self._setting(Transform()), self._options.dimension or 1
        mean, linear = (linear_candidate(setting.sample, dimension, p) for p in (np.inf, 0.0))
        return Trial(setting, mean), Trial(setting, linear)

    def best(self) -> Trial:
        """Estimated errors choose. The folds overrule them where they prove to be misleading."""
        options = self._options
        trials = [] if options.dimension and options.degree else self._search()
        if not trials:
            setting = self._setting(Transform())
            order = options.dimension or 1, options.degree or 1, options.seed
            return Trial(setting, fixed_candidate(self._given, setting, *order))
        best = _simplest_best(trials, [self._errors(trial) for trial in trials])
        if not self.folds.n_checked or self._is_exact(best.errors):
            return best
        baselines = list(self.baselines) if options.degree in {None, 1} else []
        rival = min(baselines, key=lambda trial: rms(trial.errors), default=None)
        expected = _DISAPPOINTING * loss(self._errors(best))
        if self._holds_up(best, rival) and loss(best.errors) <= expected:
            return best
        if trials := [trial for trial in trials if self._holds_up(trial, rival)]:
            return _simplest_best(trials, [with_swing(trial.errors, trial) for trial in trials])
        return min(map(self._limited, baselines), key=lambda trial: rms(trial.errors))

    def function(self, trial: Trial) -> TransformedRidge:
        return trial.setting.model(trial.candidate.function)

    def surrogate(self, trial: Trial) -> Surrogate:
        model, values = self.function(trial), self._sample.values
        if not self.folds.n_checked:
            return Surrogate(model.function, values - values.mean(), transform=model.transform)
        return Surrogate(
            model.function, trial.errors, transform=model.transform, error_model=error_model(trial)
        )

    def _search(self) -> list[Trial]:
        """Every candidate under each promising transform, up to the first that is exact."""
        trials = []
        transforms = transforms_to_try(self._sample, self._floor_and_ceiling, self._options)
        for transform in track(transforms, "Fitting"):
            setting = self._setting(transform)
            for candidate in Search(setting.sample, setting.folds, self._options).candidates():
                trials.append(Trial(setting, candidate))
                if self._is_exact(self._errors(trials[-1])):
                    return trials
        return trials

    def _holds_up(self, trial: Trial, baseline: Trial | None) -> bool:
        """Whether the trial is not clearly worse than the baseline.

        Among a few groups of related runs a curve often wins by chance, so there its gain must
        be large, or else twice its standard error, given enough groups to estimate that.
        """
        if baseline is None:
            return True
        own, other = rms(trial.errors), rms(baseline.errors)
        may_be_luck = self._sample.groups.related and trial.candidate.is_curved
        if own > _CLEARLY_WORSE * other or own <= _FAR_BETTER * other or not may_be_luck:
            return own <= _CLEARLY_WORSE * other
        labels = np.unique(self._sample.groups.labels[self.folds.checked], return_inverse=True)[1]
        gains = np.bincount(labels, (baseline.errors / other) ** 2 - (trial.errors / other) ** 2)
        return len(gains) >= _GROUPS_FOR_TEST and bool(
            gains.mean() * np.sqrt(len(gains)) > 2 * gains.std(ddof=1)
        )

    def _errors(self, trial: Trial) -> Array:
        """Leave-one-out estimates say nothing where a run's relatives stay in the fit."""
        return with_swing(trial.errors if self.folds.related else trial.estimated_errors, trial)

    def _is_exact(self, errors: Array) -> bool:
        return rms(errors) < _NEGLIGIBLE * float(standard_deviation(self._sample.values))

    @cached_property
    def _floor_and_ceiling(self) -> Transform:
        distinct = np.unique(self._sample.repeats, return_index=True)[1]
        values = self._sample.values
        floor, ceiling = floor_and_ceiling(
            values[distinct],
            zero_counts=self._options.log_output,
            steepness=self._sample.steepness[distinct],
        )
        return Transform(
            floor=floor if floor is not None and floor <= values.min() else None,
            ceiling=ceiling if ceiling is not None and ceiling >= values.max() else None,
        )

    def _limited(self, baseline: Trial) -> Trial:
        return Trial(
            replace(baseline.setting, transform=self._floor_and_ceiling), baseline.candidate
        )

    def _setting(self, transform: Transform) -> Setting:
        at_least, seed = self._options.dimension or 1, self._options.seed
        return Setting.of(self._sample, self.folds, transform, at_least, seed, self._executor)


def _simplest_best(trials: Sequence[Trial], errors: Sequence[Array]) -> Trial:
    """A more flexible model must beat a simpler one by 3%, and logarithms beat none by 10%."""
    winners: dict[bool, int] = {}
    for k, trial in enumerate(trials):
        logged = trial.setting.transform.has_logarithms
        if logged not in winners or beats(errors[k], errors[winners[logged]], WORTH_IT):
            winners[logged] = k
    if len(winners) == 1:
        return trials[winners.popitem()[1]]
    return trials[winners[beats(errors[winners[True]], errors[winners[False]], _WORTH_LOGARITHMS)]]
