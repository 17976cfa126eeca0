"""Algorithm 2 of the paper: fit the polynomial, then move the subspace with pymanopt, in turn."""

from collections.abc import Callable, Iterator

import numpy as np
import pymanopt

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import checkpoint
from ridge_explorer.ridge.problem import Problem, Profile, Step

_BLOCK = 8192


def alternating_steps(
    problem: Problem, start: Array, degree: int, iterations: int, descent_steps: int
) -> Iterator[Step]:
    """The start, then each iteration. `start` is in the problem's coordinates."""
    profile = problem.profile(start, degree)
    yield problem.step(profile, profile.slopes())
    objective = _FixedPolynomial(problem, profile)
    manifold = pymanopt.manifolds.Grassmann(*start.shape)
    on_manifold = pymanopt.function.numpy(manifold)
    subproblem = pymanopt.Problem(
        manifold,
        on_manifold(lambda basis: objective.cost(basis)),
        euclidean_gradient=on_manifold(lambda basis: objective.gradient(basis)),
    )
    descent = pymanopt.optimizers.SteepestDescent(max_iterations=descent_steps, verbosity=0)
    for _ in range(iterations):
        checkpoint()
        objective.hold(profile)
        # pymanopt divides by the gradient's norm before it asks whether that is zero.
        if np.linalg.norm(subproblem.riemannian_gradient(profile.basis)) > 1e-12:
            moved = descent.run(subproblem, initial_point=profile.basis).point
            profile = problem.profile(moved, degree)
        yield problem.step(profile, profile.slopes())


class _FixedPolynomial:
    """Equation (29) per run, and its gradient, sharing one evaluation of the terms per point.

    Terms are made for a block of runs at a time, and turned into errors and slopes while they are
    in the cache. The last block's slopes wait, since most points are never asked for a gradient.
    """

    def __init__(self, problem: Problem, profile: Profile) -> None:
        self._points, self._values, n_runs = problem.points, problem.values, len(problem.values)
        *self._blocks, self._last = (slice(k, k + _BLOCK) for k in range(0, n_runs, _BLOCK))
        self._slopes = np.empty((profile.basis.shape[1], n_runs))
        self.hold(profile)

    def hold(self, profile: Profile) -> None:
        self._profile, self._basis, self._errors = profile, profile.basis, profile.errors.copy()
        self._derivatives = profile.polynomials.differentiate(profile.coefficients)
        self._gradient: Array | None = None
        self._take(lambda runs: profile.terms[:, runs])

    def cost(self, basis: Array) -> float:
        self._move_to(basis)
        return float(self._errors @ self._errors) / len(self._values)

    def gradient(self, basis: Array) -> Array:
        self._move_to(basis)
        if self._gradient is None:
            self._slopes[:, self._last] = self._derivatives @ self._last_terms
            pull = self._slopes * self._errors
            self._gradient = (self._points @ pull.T) * (-2 / len(self._values))
        return self._gradient

    def _move_to(self, basis: Array) -> None:
        if basis is not self._basis:
            self._basis, self._gradient = basis, None
            self._take(self._evaluate)

    def _evaluate(self, runs: slice) -> Array:
        """A block's terms. Its errors are updated on the way."""
        terms = self._profile.polynomials(self._basis.T @ self._points[:, runs])
        np.subtract(self._values[runs], self._profile.coefficients @ terms, out=self._errors[runs])
        return terms

    def _take(self, terms: Callable[[slice], Array]) -> None:
        for runs in self._blocks:
            np.matmul(self._derivatives, terms(runs), out=self._slopes[:, runs])
        self._last_terms = terms(self._last)
