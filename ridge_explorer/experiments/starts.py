"""Lesson 6: Algorithm 2 from the paper's starts, over a grid of dimensions and degrees."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Literal

import numpy as np

from ridge_explorer.errors import InputError, TooFewRuns
from ridge_explorer.numerics.arrays import Array, standard_deviation
from ridge_explorer.numerics.parallel import run_tasks
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.ridge.fit import RidgeFit, ridge_steps
from ridge_explorer.ridge.problem import Problem
from ridge_explorer.ridge.starts import Start, StartKind, paper_starts

DIMENSIONS, DEGREES = (1, 2, 3, 4), (2, 3, 4, 5)
TRAINING_SIZES = (100, 250, 500, 1_000, 2_000)
_EXACT = 1e-5
"""A miss under this share of f's standard deviation counts as exact, and is raised to it."""


@dataclass(frozen=True, eq=False)
class Cell:
    """One subfigure of Figure 4 or 5."""

    dimension: int
    degree: int
    n_runs: int
    kinds: tuple[StartKind, ...]
    residuals: Array
    """(starts, 21): the sum of squared residuals at the start and after each iteration."""

    @property
    def final(self) -> Array:
        return self.residuals[:, -1]


@dataclass(frozen=True, eq=False)
class ErrorCell:
    """One training size in one subfigure of Figure 6."""

    dimension: int
    degree: int
    n_runs: int
    errors: dict[StartKind, float]
    """Equation (32) for each kind of start; the random ones are averaged."""

    @property
    def final(self) -> Array:
        return np.array(list(self.errors.values()))


def standing(scores: Array) -> Literal["ahead", "level", "behind"]:
    """How the first score, the active start's, compares with the best other. 1% is a tie."""
    active, other = scores[0], scores[1:].min()
    return "ahead" if 1.01 * active < other else "behind" if 1.01 * other < active else "level"


def start_grid(
    points: Array,
    values: Array,
    eigenvectors: Array,
    *,
    seed: int = 0,
    executor: Executor | None = None,
    n_random: int = 10,
) -> Iterator[Cell]:
    """Figure 4's 16 cells of 12 fits each, less the cells that the runs cannot determine."""
    starts = partial(paper_starts, eigenvectors, n_random=n_random, seed=seed)
    tasks = [(starts(n), degree) for n, degree in model_orders(*points.shape)]
    if not tasks:
        raise TooFewRuns("The grid needs at least 2 inputs and 4 training runs.")
    return run_tasks(
        partial(_cell, Problem(points, values), float(standard_deviation(values))),
        tasks,
        "Fitting",
        executor,
    )


def error_grid(
    points: Array,
    values: Array,
    eigenvectors: Array,
    *,
    seed: int = 0,
    executor: Executor | None = None,
    n_random: int = 10,
) -> Iterator[ErrorCell]:
    """Figure 6, smallest size first. Training runs come from the first half, tests are the rest."""
    half = len(points) // 2
    test = points[half : half + 10_000], values[half : half + 10_000]
    _check_relative_error(test[1])
    starts = partial(paper_starts, eigenvectors, n_random=n_random, seed=seed)
    tasks = [
        (points[:size], values[:size], starts(n), degree)
        for size in training_sizes(half)
        for n, degree in model_orders(size, points.shape[1])
    ]
    if not tasks:
        raise TooFewRuns("The test error needs at least 2 inputs and 8 runs.")
    return run_tasks(partial(_error_cell, *test), tasks, "Fitting", executor)


def model_orders(n_runs: int, n_inputs: int) -> list[tuple[int, int]]:
    """The grid's (dimension, degree) pairs with a subspace to find and more runs than terms."""
    grid = product(DIMENSIONS, DEGREES)
    return [(n, p) for n, p in grid if n < n_inputs and count_terms(n, p) < n_runs]


def training_sizes(available: int) -> list[int]:
    if available >= TRAINING_SIZES[2]:
        return [size for size in TRAINING_SIZES if size <= available]
    return [available // 4, available // 2, available]


def _check_relative_error(values: Array) -> None:
    sizes = np.abs(values)
    if values.min() <= 0 <= values.max() or sizes.min() < 1e-3 * np.median(sizes):
        raise InputError(
            "Equation (32) divides each error by the output, and this output reaches or nears "
            f"zero ({values.min():.3g} to {values.max():.3g}), so the average would be meaningless."
        )


def _fits(problem: Problem, starts: list[Start], degree: int) -> Iterator[RidgeFit]:
    for start in starts:
        basis = problem.standardise(start.basis)
        yield RidgeFit(tuple(ridge_steps(problem, basis, degree, "alternating")))


def _cell(problem: Problem, deviation: float, task: tuple[list[Start], int]) -> Cell:
    starts, degree = task
    residuals = np.array([fit.residuals for fit in _fits(problem, starts, degree)])
    n_runs, kinds = len(problem.values), tuple(start.kind for start in starts)
    floor = n_runs * (_EXACT * deviation) ** 2
    return Cell(starts[0].basis.shape[1], degree, n_runs, kinds, residuals.clip(floor))


def _error_cell(
    test_points: Array, test_values: Array, task: tuple[Array, Array, list[Start], int]
) -> ErrorCell:
    points, values, starts, degree = task
    errors: dict[StartKind, list[float]] = {start.kind: [] for start in starts}
    for start, fit in zip(starts, _fits(Problem(points, values), starts, degree), strict=True):
        errors[start.kind].append(np.abs(fit.predict(test_points) / test_values - 1).mean())
    floor = _EXACT * standard_deviation(test_values) / np.abs(test_values).mean()
    means = {kind: float(np.maximum(each, floor).mean()) for kind, each in errors.items()}
    return ErrorCell(starts[0].basis.shape[1], degree, len(points), means)
