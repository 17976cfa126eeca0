"""Lesson 8: the Poisson problem's active subspace, and slide 30's two kriging surfaces."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
lazy from scipy.optimize import minimize
lazy from sklearn.gaussian_process import GaussianProcessRegressor
lazy from sklearn.gaussian_process.kernels import RBF, DotProduct

from ridge_explorer.data.demos import demo_path
from ridge_explorer.models.catalogue import CORRELATION_LENGTHS
from ridge_explorer.models.poisson import Poisson, poisson
from ridge_explorer.numerics.arrays import Array, r_squared
from ridge_explorer.numerics.subspaces import principal_directions
from ridge_explorer.progress import checkpoint

N_GRADIENTS, N_TRAINING, N_TEST = 300, 500, 100
TEST = slice(N_TRAINING, None)
ALONG = np.linspace(-3, 3, 61)


@dataclass(frozen=True, eq=False)
class PdeRuns:
    """The shipped runs for one correlation length, and the eigenpairs from their gradients."""

    problem: Poisson
    points: Array
    values: Array
    eigenvalues: Array
    direction: Array

    def fields(self, run: int) -> tuple[Array, Array]:
        """log a and u for one run, on the grid."""
        solution = self.problem.solution(self.points[run])
        ticks = np.linspace(0, 1, len(solution))
        return self.problem.field.modes(*np.meshgrid(ticks, ticks)) @ self.points[run], solution

    def test_error(self, predicted: Array) -> float:
        """RMSE over the standard deviation, on the test runs."""
        return float(np.sqrt(1 - r_squared(self.values[TEST], predicted)))


@dataclass(frozen=True, eq=False)
class ActiveKriging:
    sites: Array
    site_values: Array
    curve: Array
    """The kriging mean at `ALONG`."""
    predicted: Array
    """At the test runs."""


@cache
def pde_runs(name: str) -> PdeRuns:
    """`name` is "long" or "short"."""
    with np.load(demo_path("poisson.npz")) as arrays:
        points, values = arrays["points"].astype(float), arrays[f"{name}_values"]
        eigenvalues, eigenvectors = principal_directions(arrays[f"{name}_gradients"].astype(float))
    return PdeRuns(
        poisson(CORRELATION_LENGTHS[name]), points, values, eigenvalues, eigenvectors[:, 0]
    )


@cache
def active_kriging(name: str, n_sites: int = 5) -> ActiveKriging:
    """Kriging on one active variable, from new runs spaced along the first eigenvector."""
    runs, sites = pde_runs(name), np.linspace(ALONG[0], ALONG[-1], n_sites)
    values = runs.problem.evaluate(np.outer(sites, runs.direction))[0]
    predict = _kriging(sites[:, None], values)
    tested = runs.points[TEST] @ runs.direction
    return ActiveKriging(sites, values, predict(ALONG[:, None]), predict(tested[:, None]))


@cache
def full_kriging(name: str, n_runs: int = N_TRAINING) -> Array:
    """Predictions at the test runs, from kriging on all 100 inputs."""
    runs = pde_runs(name)
    return _kriging(runs.points[:n_runs], runs.values[:n_runs])(runs.points[TEST])


def _kriging(points: Array, values: Array) -> Callable[[Array], Array]:
    """A linear trend plus a squared-exponential process of one length, by maximum likelihood."""
    m = points.shape[1]
    kernel = 1.0 * RBF(4 * np.sqrt(m)) + 1 / m * DotProduct(1.0, "fixed")
    process = GaussianProcessRegressor(kernel, alpha=1e-8, optimizer=_maximise, normalize_y=True)
    return process.fit(points, values).predict


def _maximise(objective: Callable, start: Array, bounds: Array) -> tuple[Array, float]:
    """A search that can be stopped, over the logarithms of the kernel's three parameters.

    It keeps the length above the runs' spacing, where five runs' likelihood would be flat.
    """

    def watched(parameters: Array) -> tuple[float, Array]:
        checkpoint()
        return objective(parameters)

    nearby = start[:, None] + np.array([[-8, 8], [-0.7, 3], [-6, 6]])
    best = minimize(watched, start, jac=True, bounds=nearby, method="L-BFGS-B", tol=1e-6)
    return best.x, best.fun
