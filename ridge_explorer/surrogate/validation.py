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
from ridge_explorer.ridge.problem import Problem
from ridge_explorer.surrogate.sample import Sample, Split, as_sample
from ridge_explorer.surrogate.selection import fit_surrogate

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
        explain = "1 direction explains" if n == 1 else f"{n} directions explain"
        opening = {
            "good": f"Good: {explain} {share}",
            "rough": f"Rough: {explain} only {share}",
            "no ridge": f"No ridge: the best model with few directions explains {share}",
        }[self.verdict]
        return (
            f"{opening} of the variation in {label} on held-out runs. "
            f"The surrogate's typical error there is {self.rmse:.3g}, against "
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
        rmse=_rmse(actual - predicted),
        rmse_mean=_rmse(actual - mean),
        rmse_linear=_rmse(actual - linear),
        reduced_r2=r_squared(actual, reduced),
        reduced_dimension=median_low(dimensions),
    )


def _rmse(errors: Array) -> float:
    return float(np.hypot.reduce(errors) / np.sqrt(len(errors)))


def _predict_held_out(
    sample: Sample, dimension: int | None, degree: int | None, seed: int, split: Split
) -> tuple[Array, int]:
    """Rows for the requested form, the reduced one, a linear fit and the mean; the reduced n."""
    training, points = sample.take(split[0]), sample.points[split[1]]
    fit = partial(fit_surrogate, training.points, training.values, training.gradients, seed=seed)
    requested = fit(dimension=dimension, degree=degree)
    reduced = fit(max_dimension=max(1, sample.n_inputs // 2))
    problem = Problem(training.points, training.values)
    slope = least_squares(problem.points, problem.values)[0]
    profile = problem.profile(slope[:, None], 1)
    linear = problem.step(profile, profile.slopes()).ridge
    mean = np.full(len(points), training.values.mean())
    predictions = [model.predict(points) for model in (requested, reduced, linear)]
    return np.array([*predictions, mean]), reduced.dimension


def _percent(share: float) -> str:
    """Rounded down, so that the figure never seems to pass a threshold that it missed."""
    if share < 0.001:
        return "none"
    return f"{np.floor(1000 * share) / 10:g}%" if share < 0.999 else "over 99.9%"
