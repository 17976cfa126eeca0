"""A candidate on the caller's runs: its errors in the output's units, and its folds' models."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.parallel import run_tasks
from ridge_explorer.surrogate.candidate import Candidate, Refit
from ridge_explorer.surrogate.folds import Folds
from ridge_explorer.surrogate.sample import Sample
from ridge_explorer.surrogate.standard import Standardised
from ridge_explorer.surrogate.transform import Ridge, Transform, TransformedRidge


@dataclass(frozen=True, eq=False)
class Setting:
    """The given runs and their folds, and the same under one transform, standardised."""

    given: Sample
    given_folds: Folds
    transform: Transform
    standard: Standardised
    executor: Executor | None

    @classmethod
    def of(
        cls,
        given: Sample,
        folds: Folds,
        transform: Transform,
        at_least: int,
        seed: int,
        executor: Executor | None,
    ) -> Setting:
        standard = Standardised(transformed(given, transform), at_least, seed)
        return cls(given, folds, transform, standard, executor)

    @property
    def sample(self) -> Sample:
        return self.standard.sample

    @cached_property
    def folds(self) -> Folds:
        return self.given_folds.take(self.standard.kept)

    def values(self, standardised: Array) -> Array:
        """Standardised predictions in the output's units."""
        return self.transform.values(self.standard.values(standardised))

    def on_checked_runs(self, standardised: Array) -> Array:
        """One entry per run of `sample` as one per given run that is held out."""
        return standardised[self.standard.places[self.given_folds.checked]]

    def model(self, function: Ridge) -> TransformedRidge:
        return TransformedRidge(self.standard.restore(function), transform=self.transform)


@dataclass(frozen=True, eq=False)
class Trial:
    setting: Setting
    candidate: Candidate

    @cached_property
    def estimated_errors(self) -> Array:
        """The candidate's own estimate, for the given runs that it covers, in a fixed order."""
        setting, errors, places = self.setting, self.candidate.errors, self.setting.standard.places
        rows = np.argsort(places, kind="stable")[: np.count_nonzero(places < len(errors))]
        predicted = setting.values(setting.sample.values[: len(errors)] - errors)
        return setting.given.values[rows] - predicted[places[rows]]

    @cached_property
    def refits(self) -> list[Ridge]:
        """The standardised function without each fold that is checked."""
        folds, executor = self.setting.folds, self.setting.executor
        task = partial(_without_fold, self.candidate.refit, folds)
        return list(run_tasks(task, range(folds.n_checked), "Validating", executor))

    @cached_property
    def held_out(self) -> Array:
        """Standardised predictions for the given runs that are held out."""
        setting, predicted = self.setting, np.zeros(len(self.setting.sample))
        for fold, function in enumerate(self.refits):
            held = setting.folds.held(fold)
            predicted[held] = function.predict(setting.sample.points[held])
        return setting.on_checked_runs(predicted)

    @cached_property
    def predicted(self) -> Array:
        return self.setting.values(self.held_out)

    @cached_property
    def errors(self) -> Array:
        """The held-out errors, in the output's units."""
        return self.setting.given.values[self.setting.given_folds.checked] - self.predicted


def transformed(sample: Sample, transform: Transform) -> Sample:
    """The runs as the ridge function sees them."""
    if not transform.has_logarithms:
        return sample
    gradients = sample.gradients
    if gradients is not None:
        with np.errstate(over="ignore"):
            gradients = gradients / transform.derivatives(sample.points)
            gradients = gradients / sample.values[:, None] if transform.logged_output else gradients
    points, values = transform.coordinates(sample.points), transform.levels(sample.values)
    return replace(sample, points=points, values=values, gradients=gradients)


def _without_fold(refit: Refit, folds: Folds, fold: int) -> Ridge:
    return refit(folds.training(fold), fold)
