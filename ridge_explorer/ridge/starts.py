"""Subspaces to start a fit from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.least_squares import least_squares
from ridge_explorer.numerics.subspaces import orthonormalise, random_basis
from ridge_explorer.ridge.problem import Problem
from ridge_explorer.ridge.varpro import varpro_steps

StartKind = Literal["active", "identity", "random"]


@dataclass(frozen=True, eq=False)
class Start:
    kind: StartKind
    label: str
    basis: Array


def paper_starts(eigenvectors: Array, dimension: int, n_random: int, seed: int) -> list[Start]:
    """The starts of Figure 4: the active subspace, the first inputs, and random subspaces."""
    m, rng = len(eigenvectors), np.random.default_rng(seed)
    return [
        Start("active", "active", eigenvectors[:, :dimension]),
        Start("identity", "identity", np.eye(m, dimension)),
        *(
            Start("random", f"random {k + 1}", random_basis(m, dimension, rng))
            for k in range(n_random)
        ),
    ]


def starts_from_values(problem: Problem, dimension: int, degree: int, seed: int) -> Iterator[Array]:
    """Promising starts in the problem's coordinates, then as many random ones as are cheap."""
    m, n_runs = problem.points.shape
    slope, errors, _ = least_squares(problem.points, problem.values)
    trend = orthonormalise(slope[:, None])
    yield _grow(problem, trend, dimension, degree)
    yield _grow(problem, _most_curved(problem, errors, np.empty((m, 0)), 1), dimension, degree)
    if dimension > 1:
        yield _most_curved(problem, errors, trend, dimension - 1)
    rng = np.random.default_rng(seed)
    for _ in range(min(8, int(2e7 / (n_runs * m * m)))):
        yield random_basis(m, dimension, rng)


def _grow(problem: Problem, basis: Array, dimension: int, degree: int) -> Array:
    """Add one direction at a time, each where the fit so far leaves the most curvature."""
    while basis.shape[1] < dimension:
        *_, last = varpro_steps(problem, basis, min(degree, 3), iterations=5)
        profile = problem.profile(problem.standardise(last.ridge.weights), min(degree, 3))
        basis = _most_curved(problem, profile.errors, profile.basis, 1)
    return basis


def _most_curved(problem: Problem, errors: Array, basis: Array, count: int) -> Array:
    """`basis` and the leading principal Hessian directions of `errors` outside it."""
    complement = np.linalg.qr(basis, mode="complete").Q[:, basis.shape[1] :]
    moments = (problem.points * errors) @ problem.points.T
    curvatures, directions = np.linalg.eigh(complement.T @ moments @ complement)
    return np.hstack([basis, complement @ directions[:, np.argsort(-np.abs(curvatures))[:count]]])
