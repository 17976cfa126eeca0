"""Judge a surrogate on runs that it has not seen, and give the verdict on dimension reduction."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from statistics import median_low
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Array, Indices, r_squared
from ridge_explorer.numerics.least_squares import least_squares
from ridge_explorer.numerics.parallel import run_tasks
from ridge_explorer.numerics.subspaces import orthonormalise
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.ridge.problem import Problem
from ridge_explorer.surrogate.model import rms
from ridge_explorer.surrogate.plain import plain_ridge
from ridge_explorer.surrogate.sample import Sample, Split, as_sample
from ridge_explorer.surrogate.selection import Selection, check_request
from ridge_explorer.surrogate.standard import mean_of

Verdict = Literal["good", "rough", "no ridge"]

# Half the directions of a function with no ridge at all, such as ‖x‖², explain half its variance.
GOOD, ROUGH = 0.9, 0.7
THRESHOLDS = (
    "The verdict judges the best model with at most half as many directions as inputs: good if "
    f"its held-out R² is at least {GOOD}, rough if at least {ROUGH}, and no ridge below that."
)


@dataclass(frozen=True, eq=False)
class Validation:
    """Predictions for the runs at positions `rows`, with everything refitted without them.

    `r2` and `rmse` are those of the requested form; `rmse_mean` and `rmse_linear` those of the
    training mean and a linear fit. The `reduced_` figures are what the verdict is judged on.
    """

    rows: Indices
    predicted: Array
    r2: float
    rmse: float
    rmse_mean: float
    rmse_linear: float
    reduced_r2: float
    reduced_dimension: int

    @property
    def verdict(self) -> Verdict:
        if self.reduced_r2 >= GOOD:
            return "good"
        return "rough" if self.reduced_r2 >= ROUGH else "no ridge"

    def summary(self, label: str) -> str:
        """The verdict in plain words, for an output called `label`."""
        if not self.rmse_mean:
            return f"No ridge: {label} is the same in every run, so there is nothing to explain."
        n, share = self.reduced_dimension, _percent(self.reduced_r2)
        explain = f"a model of {n} direction{'s' * (n > 1)} explains"
        opening = {
            "good": f"Good: {explain} {share}",
            "rough": f"Rough: {explain} only {share}",
            "no ridge": f"No ridge: the best model with few directions explains {share}",
        }[self.verdict]
        return (
            f"{opening} of the variation in {label} on held-out runs. "
            f"The surrogate in use typically misses by {self.rmse:.3g}, against "
            f"{self.rmse_linear:.3g} for a linear fit and {self.rmse_mean:.3g} for the mean."
        )


def validate(
    points: ArrayLike,
    values: ArrayLike,
    gradients: ArrayLike | None = None,
    *,
    dimension: int | None = None,
    degree: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> Validation:
    """Hold out every run in turn, by folds, or one share of a large table."""
    sample = as_sample(points, values, gradients, seed)
    check_request(sample, dimension, degree)
    splits = sample.splits(seed)
    task = partial(_predict_held_out, sample, dimension, degree, seed)
    predictions, dimensions = zip(*run_tasks(task, splits, "Validating", executor), strict=True)
    rows = np.concatenate([held for _, held in splits])
    order = np.argsort(rows)
    predicted, reduced, linear, mean = np.hstack(predictions)[:, order]
    actual = sample.values[rows[order]]
    return Validation(
        rows[order],
        predicted,
        r2=r_squared(actual, predicted),
        rmse=rms(actual - predicted),
        rmse_mean=rms(actual - mean),
        rmse_linear=rms(actual - linear),
        reduced_r2=r_squared(actual, reduced),
        reduced_dimension=median_low(dimensions),
    )


def _predict_held_out(
    sample: Sample, dimension: int | None, degree: int | None, seed: int, split: Split
) -> tuple[Array, int]:
    """Rows for the requested form, the reduced one, a linear fit and the mean; the reduced n."""
    training, points = sample.take(split[0]), sample.points[split[1]]
    linear = _plane(training).predict(points)
    free = Selection(training, None, None, seed)
    if dimension and degree:
        requested = plain_ridge(training, dimension, degree, seed).predict(points)
    else:
        chosen = Selection(training, dimension, degree, seed) if dimension or degree else free
        requested = chosen.best().predict(points)
    reduced = free.best(max_dimension=max(1, sample.n_inputs // 2))
    mean = np.full(len(points), mean_of(training.values))
    rows = [requested, reduced.predict(points), linear, mean]
    return np.array(rows), reduced.dimension


def _plane(sample: Sample) -> PolynomialRidge:
    """The least-squares linear fit."""
    problem = Problem(sample.points, sample.values)
    slope = least_squares(problem.points, problem.values)[0]
    profile = problem.profile(orthonormalise(slope[:, None]), 1)
    return problem.step(profile, profile.slopes()).ridge


def _percent(share: float) -> str:
    """Rounded down, so that the figure never seems to pass a threshold that it missed."""
    if share < 0.001:
        return "none"
    return f"{np.floor(1000 * share) / 10:g}%" if share < 0.999 else "over 99.9%"
