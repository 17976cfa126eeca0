"""Variable projection: minimise over the subspace alone, with the polynomial always at its best.

The formulation is Hokanson and Constantine's (SIAM J. Sci. Comput. 40(3), 2018). A move is
U + W·A, with W a basis of U's complement. Steps are damped Gauss-Newton while the residual falls
quickly, then Newton, which converges in a few steps where Gauss-Newton would crawl. Forming the
Hessian is most of a step's work, so it is kept for as long as it converges quickly.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import lapack
lazy from scipy.sparse.linalg import LinearOperator, cg

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.subspaces import orthonormalise
from ridge_explorer.progress import checkpoint
from ridge_explorer.ridge.problem import Problem, Profile, Step

Solver = Callable[[Array, Array, float], Array | None]
"""From a basis, the descent direction there and a damping, to the move (m, n).

It is None if that damping leaves the model without a minimum.
"""

_TOLERANCE, _QUICKLY = 1e-10, 0.02
_CHUNK_FLOATS = 1 << 17


def varpro_steps(problem: Problem, start: Array, degree: int, iterations: int) -> Iterator[Step]:
    """The start, then each step until convergence. `start` is in the problem's coordinates."""
    m, n = start.shape
    profile = problem.profile(start, degree)
    slopes = profile.slopes()
    yield problem.step(profile, slopes)
    damping, newton, gain = 1e-4, False, 0.0
    kept: Solver | None = None
    # Forming the Hessian costs unknowns² × runs. Past these sizes conjugate gradients are faster.
    unknowns = (m - n) * n
    dense = unknowns <= 100 or (unknowns <= 400 and unknowns**2 * len(problem.values) < 2e8)

    def moves(descent: Array) -> Iterator[Array]:
        """Moves to try in turn, until one lowers the residual."""
        nonlocal damping, newton, kept
        move = kept(profile.basis, descent, damping) if kept else None
        if move is not None and np.vdot(move, descent) < _QUICKLY * gain:
            yield move
        if dense:
            solve = kept = _dense_solver(problem, profile, slopes, newton)
        else:
            solve = _iterative_solver(problem, profile, slopes)
        while damping <= 1e12:
            if (move := solve(profile.basis, descent, damping)) is not None:
                yield move
            elif newton and damping > 1e-2:
                newton, damping = False, 1e-4
                solve = kept = _dense_solver(problem, profile, slopes, newton)
            damping = max(8 * damping, 1e-4)

    for _ in range(iterations if n < m else 0):
        checkpoint()
        descent = problem.points @ (slopes * profile.errors).T
        if profile.cost < 1e-26 * len(problem.values) or not descent.any():
            return
        for move in moves(descent):
            expected = float(np.vdot(move, descent))
            if not expected > _TOLERANCE * profile.cost:
                return
            trial = problem.profile(orthonormalise(profile.basis + move), degree)
            if trial.cost < profile.cost:
                break
        else:
            return
        gain = profile.cost - trial.cost
        damping *= 0.1 if gain > 0.5 * expected else 2.0
        newton = gain < 0.2 * profile.cost
        profile, slopes = trial, trial.slopes()
        yield problem.step(profile, slopes)


def _damping_metric(slopes: Array) -> Array:
    """(n, n): the Gauss-Newton matrix is about this for each input, when inputs are independent."""
    energy = slopes @ slopes.T
    return energy + 1e-10 * energy.trace() * np.eye(len(energy))


def _dense_solver(problem: Problem, profile: Profile, slopes: Array, newton: bool) -> Solver:
    """The Hessian in (A, θ) with θ eliminated. Without `newton`, that is Kaufman's JᵀJ."""
    (m, n), polynomials = profile.basis.shape, profile.polynomials
    free = m - n
    complement = orthonormalise(profile.basis, complete=True)[:, n:]
    second = polynomials.differentiate(polynomials.differentiate(profile.coefficients))
    hessian = np.zeros((n, free, n, free))
    mixed = np.zeros((n + newton, free, polynomials.n_terms))
    step = max(512, _CHUNK_FLOATS // m)
    for start in range(0, len(problem.values), step):
        runs = slice(start, start + step)
        z = complement.T @ problem.points[:, runs]
        terms, slope, errors = profile.terms[:, runs], slopes[:, runs], profile.errors[runs]
        for j in range(n):
            weights = slope[j] * slope[: j + 1]
            if newton:
                weights -= errors * (second[j, : j + 1] @ terms)
            for k, weight in enumerate(weights):
                hessian[j, :, k] += (z * weight) @ z.T
        for j, weight in enumerate([*slope, errors][: len(mixed)]):
            mixed[j] += (z * weight) @ terms.T if free < len(terms) else z @ (terms * weight).T
    if newton:
        mixed = mixed[:n] - polynomials.differentiate_terms(mixed[n]).swapaxes(0, 1)
    reduced = mixed.reshape(n * free, -1) @ profile.whitener.T
    lower = hessian.reshape(n * free, -1) - reduced @ reduced.T
    metric = (_damping_metric(slopes)[:, None, :, None] * np.eye(free)[:, None]).reshape(
        lower.shape
    )

    def solve(basis: Array, descent: Array, damping: float) -> Array | None:
        turn = profile.basis.T @ basis  # A later basis may have flipped some of its columns.
        right = (turn @ descent.T @ complement).ravel()
        _, solution, indefinite = lapack.dposv(lower + damping * metric, right, lower=True)
        return None if indefinite else complement @ solution.reshape(n, free).T @ turn

    return solve


def _iterative_solver(problem: Problem, profile: Profile, slopes: Array) -> Solver:
    """Gauss-Newton by conjugate gradients, for more unknowns than are worth a matrix."""
    (m, n), metric = profile.basis.shape, _damping_metric(slopes)
    inverse, square = np.linalg.inv(metric), (m * n, m * n)

    def solve(_: Array, descent: Array, damping: float) -> Array:
        def product(flat: Array) -> Array:
            checkpoint()
            move = flat.reshape(m, n)
            change = np.sum((move.T @ problem.points) * slopes, axis=0)
            absorbed = (profile.whitener @ (profile.terms @ change)) @ profile.whitener
            change -= absorbed @ profile.terms
            return (problem.points @ (slopes * change).T + damping * move @ metric).ravel()

        matrix = LinearOperator(square, product, dtype=float)
        scaling = LinearOperator(square, lambda v: (v.reshape(m, n) @ inverse).ravel(), dtype=float)
        return cg(matrix, descent.ravel(), rtol=0.03, maxiter=30, M=scaling)[0].reshape(m, n)

    return solve
