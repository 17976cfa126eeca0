"""Algorithm 2 of the paper: fit the polynomial, then move the subspace with pymanopt, in turn."""

from collections.abc import Iterator

import numpy as np
import pymanopt

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import checkpoint
from ridge_explorer.ridge.problem import Problem, Profile, Step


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
    """Equation (29) per run, and its gradient, sharing one evaluation of the terms per point."""

    def __init__(self, problem: Problem, profile: Profile) -> None:
        self._points, self._values = problem.points, problem.values
        self.hold(profile)

    def hold(self, profile: Profile) -> None:
        self._profile = profile
        self._derivatives = profile.polynomials.differentiate(profile.coefficients)
        self._basis, self._terms, self._errors = profile.basis, profile.terms, profile.errors

    def cost(self, basis: Array) -> float:
        self._move_to(basis)
        return float(self._errors @ self._errors) / len(self._values)

    def gradient(self, basis: Array) -> Array:
        self._move_to(basis)
        pull = (self._derivatives @ self._terms) * self._errors
        return (self._points @ pull.T) * (-2 / len(self._values))

    def _move_to(self, basis: Array) -> None:
        if basis is not self._basis:
            self._basis, self._terms = basis, self._profile.polynomials(basis.T @ self._points)
            self._errors = self._values - self._profile.coefficients @ self._terms
