"""The paper's least-squares polynomial ridge, from the best of several starts."""

from itertools import islice

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.subspaces import leading_directions
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.ridge.problem import Problem, Step
from ridge_explorer.ridge.starts import starts_from_values
from ridge_explorer.ridge.varpro import varpro_steps
from ridge_explorer.surrogate.sample import Sample

_MOST_RUNS_FOR_STARTS = 10_000


def converge(
    problem: Problem, start: Array, degree: int, iterations: int = 100, tolerance: float = 0.0
) -> Step:
    """The last iterate of variable projection from `start`, in the problem's coordinates.

    It stops early at a step that lowers the residual by less than the share `tolerance`.
    """
    steps = varpro_steps(problem, start, degree, iterations)
    last = next(steps)
    for step in steps:
        gain, last = last.residual - step.residual, step
        if gain < tolerance * step.residual:
            break
    return last


def active_directions(sample: Sample, count: int) -> Array | None:
    """C's first eigenvectors in the coordinates of the sample's `Problem`, if it has gradients."""
    gradients = sample.known_gradients
    if not gradients.any():
        return None
    scale = (sample.points - sample.points[0]).std(axis=0)
    gradients = gradients / np.abs(gradients).max() * (scale / (scale.max() or 1.0))
    return leading_directions(gradients, count)


def least_squares_ridge(
    sample: Sample, dimension: int, degree: int, seed: int, *, quick: bool = False
) -> PolynomialRidge:
    """The least residual over the active start and those that `fit_ridge` tries.

    `quick` tries the first few starts briefly, and follows only the best.
    """
    some = sample.at_most(_MOST_RUNS_FOR_STARTS, seed)
    problem, active = Problem(some.points, some.values), active_directions(some, dimension)
    starts = [] if active is None else [active]
    own = starts_from_values(problem, dimension, degree, seed)
    starts += islice(own, 3 - len(starts)) if quick else own
    fits = [converge(problem, start, degree, 4 if quick else 100) for start in starts]
    # When several interpolate the runs, rounding must not decide against the active start.
    exact = 1e-20 * len(some) * np.var(some.values - some.values[0])
    best = min(fits, key=lambda step: max(step.residual, exact)).ridge
    if some is sample and not quick:
        return best
    problem = Problem(sample.points, sample.values)
    return converge(problem, problem.standardise(best.weights), degree, 15, 1e-3 * quick).ridge
