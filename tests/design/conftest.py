import numpy as np
import pytest

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.design.response import Response
from ridge_explorer.ridge.fit import fit_ridge
from ridge_explorer.surrogate.model import Surrogate


@pytest.fixture(scope="session")
def cube():
    def build(n_inputs):
        names = tuple(f"x{k + 1}" for k in range(n_inputs))
        return Domain(names, (Density("uniform", -1, 1),) * n_inputs)

    return build


@pytest.fixture(scope="session")
def response():
    """A polynomial surrogate of `function`, said to be wrong by ±`error`."""

    def build(function, points, dimension=1, degree=1, label="f", error=0.0):
        values = function(points)
        ridge = fit_ridge(points, values, dimension, degree).ridge
        model = Surrogate(ridge, np.array([-error, error]))
        return Response(label, model, points, values, np.arange(len(points)))

    return build
