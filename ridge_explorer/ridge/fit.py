"""Fit a polynomial ridge function to runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, as_matrix, as_values
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.ridge.problem import Problem, Step, check_order
from ridge_explorer.ridge.starts import starts_from_values
from ridge_explorer.ridge.varpro import varpro_steps
lazy from ridge_explorer.ridge.alternating import alternating_steps

Method = Literal["varpro", "alternating"]
DEFAULT_ITERATIONS = {"varpro": 100, "alternating": 20}


@dataclass(frozen=True, eq=False)
class RidgeFit:
    """Every iterate of one fit, from its start. The attributes describe the last."""

    steps: tuple[Step, ...]

    @property
    def ridge(self) -> PolynomialRidge:
        return self.steps[-1].ridge

    @property
    def basis(self) -> Array:
        """(m, n), orthonormal, in order of the fit's gradient energy."""
        return self.ridge.basis

    @property
    def residuals(self) -> Array:
        """The sum of squared residuals in the output's units, per iteration; [0] is the start."""
        return np.array([step.residual for step in self.steps])

    def predict(self, points: ArrayLike) -> Array:
        return self.ridge.predict(points)


@one_blas_thread
def fit_ridge(
    points: ArrayLike,
    values: ArrayLike,
    dimension: int,
    degree: int,
    *,
    start: ArrayLike | None = None,
    method: Method = "varpro",
    iterations: int | None = None,
    descent_steps: int = 10,
    seed: int = 0,
) -> RidgeFit:
    """The least-squares polynomial ridge, which minimises Σ (fᵢ − p(Uᵀxᵢ))² over U and p.

    Parameters
    ----------
    points : array_like of shape (n_runs, n_inputs)
        The inputs xᵢ, in any units.
    values : array_like of shape (n_runs,)
        The outputs fᵢ.
    dimension : int
        The number of directions, which are the columns of U.
    degree : int
        The total degree of the polynomial p.
    start : array_like of shape (n_inputs, dimension), optional
        The first U. Without it, several starts are tried and the best fit is returned.
    method : {"varpro", "alternating"}, default "varpro"
        Variable projection, which stops when it converges, or the paper's Algorithm 2.
    iterations : int, optional
        By default 100 for "varpro" and 20 for "alternating". With 0, U stays at `start`.
    descent_steps : int, default 10
        The steps on U in each iteration of "alternating".
    seed : int, default 0
        The source of the random starts.

    Returns
    -------
    RidgeFit
        `basis` (n_inputs, dimension) is orthonormal, in the coordinates of `points`. `residuals`
        has the sum of squares at the start and after each iteration. `predict(points)` gives p.

    Examples
    --------
    >>> import numpy as np, ridge_explorer as rx
    >>> points = np.random.default_rng(0).normal(size=(30, 2))
    >>> fit = rx.fit_ridge(points, (points @ [3, 4]) ** 2, dimension=1, degree=2)
    >>> fit.basis[:, 0].round(4).tolist(), fit.predict([[1, 1]]).round(4).tolist()
    ([0.6, 0.8], [49.0])
    """
    points = as_matrix(points, "points")
    values = as_values(values, len(points))
    check_order(len(points), points.shape[1], dimension, degree)
    problem = Problem(points, values)
    if start is None:
        limits.whole_number(seed, 0, limits.SEED, "The seed")
        starts = starts_from_values(problem, dimension, degree, seed)
    else:
        starts = iter([problem.standardise(_as_start(start, points.shape[1], dimension))])
    fits = (
        RidgeFit(tuple(ridge_steps(problem, basis, degree, method, iterations, descent_steps)))
        for basis in starts
    )
    return min(fits, key=lambda fit: fit.steps[-1].residual)


def ridge_steps(
    problem: Problem,
    start: Array,
    degree: int,
    method: Method,
    iterations: int | None = None,
    descent_steps: int = 10,
) -> Iterator[Step]:
    """The chosen fitter's iterates from `start`, which is in the problem's coordinates."""
    if method not in get_args(Method):
        raise InputError(f"The method must be 'varpro' or 'alternating', not {method!r}.")
    count = DEFAULT_ITERATIONS[method] if iterations is None else iterations
    limits.whole_number(count, 0, limits.ITERATIONS, "The number of iterations")
    if method == "varpro":
        return varpro_steps(problem, start, degree, count)
    limits.whole_number(descent_steps, 1, limits.ITERATIONS, "The number of descent steps")
    return alternating_steps(problem, start, degree, count, descent_steps)


def _as_start(start: ArrayLike, n_inputs: int, dimension: int) -> Array:
    basis = as_matrix(np.atleast_2d(np.transpose(start)).T, "start")
    if basis.shape != (n_inputs, dimension):
        raise InputError(f"start must have shape {(n_inputs, dimension)}, not {basis.shape}.")
    if not np.linalg.svd(basis, compute_uv=False)[-1] > 1e-14 * np.abs(basis).max():
        raise InputError("The columns of start must be linearly independent.")
    return basis
