"""Times the other tools. It runs in an environment of its own: `python peers.py TASK IN.npz`."""

import importlib.util
import json
import math
import sys
import time
import types
import warnings
from unittest.mock import MagicMock

import numpy as np


def best_of(function, seconds=1.0):
    times, began = [], time.perf_counter()
    while len(times) < 5 and (not times or time.perf_counter() - began < seconds):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def psdr(points, values, start, degree):
    vars(np).update(int=int, float=float, math=math)
    # These do not install, and a least-squares fit calls none of them.
    for solver in "satyrn", "cvxpy", "cvxpy.error", "cvxopt":
        sys.modules[solver] = MagicMock()
    from psdr import PolynomialRidgeApproximation

    def fit():
        ridge = PolynomialRidgeApproximation(degree=int(degree), subspace_dimension=start.shape[1])
        ridge.fit(points, values, U0=start.copy())
        return ridge

    seconds, ridge = best_of(fit)
    return seconds, float(np.sum((values - ridge.eval(points).ravel()) ** 2))


def athena(gradients):
    package = types.ModuleType("athena")  # Its __init__ imports deep-learning libraries.
    package.__path__ = importlib.util.find_spec("athena").submodule_search_locations
    sys.modules["athena"] = package
    from athena.active import ActiveSubspaces

    def fit():
        subspace = ActiveSubspaces(dim=min(gradients.shape[1], 21), method="exact", n_boot=500)
        subspace.fit(gradients=gradients)
        return subspace

    seconds, subspace = best_of(fit)
    return seconds, float(np.ravel(subspace.evals)[0])


def plain_figure_4(points, values, eigenvectors):
    """Algorithm 2 as the paper states it, with automatic differentiation."""
    import itertools

    import autograd.numpy as anp
    import pymanopt

    def fit(basis, degree):
        manifold = pymanopt.manifolds.Grassmann(*basis.shape)
        every = itertools.product(range(degree + 1), repeat=basis.shape[1])
        powers = np.array([alpha for alpha in every if sum(alpha) <= degree])

        def terms(basis):
            y, product = anp.dot(points, basis), 1.0
            for j in range(basis.shape[1]):
                product = (
                    product
                    * anp.stack([y[:, j] ** k for k in range(degree + 1)], 1)[:, powers[:, j]]
                )
            return product

        for _ in range(20):
            theta = np.linalg.lstsq(terms(basis), values, rcond=None)[0]

            @pymanopt.function.autograd(manifold)
            def cost(basis, theta=theta):
                return anp.sum((values - anp.dot(terms(basis), theta)) ** 2)

            descent = pymanopt.optimizers.SteepestDescent(max_iterations=10, verbosity=0)
            basis = descent.run(pymanopt.Problem(manifold, cost), initial_point=basis).point

    rng, m, began = np.random.default_rng(0), points.shape[1], time.perf_counter()
    for n, degree in itertools.product(range(1, 5), range(2, 6)):
        random = (np.linalg.qr(rng.normal(size=(m, n)))[0] for _ in range(10))
        for basis in (eigenvectors[:, :n], np.eye(m, n), *random):
            fit(basis, degree)
    return time.perf_counter() - began, None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps(globals()[sys.argv[1]](**np.load(sys.argv[2]))))
