"""Functions with known Sobol indices, and models of them."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.sensitivity.analysis import sensitivity
from ridge_explorer.surrogate.selection import fit_surrogate

UNIFORM, NORMAL = Density("uniform", -1, 1), Density("normal", mean=0, sd=1)
ISHIGAMI_FIRST, ISHIGAMI_TOTAL = [0.3139, 0.4424, 0, 0, 0], [0.5576, 0.4424, 0.2437, 0, 0]


def ishigami(z):
    x = np.pi * z.T
    return np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 7 * np.sin(x[1]) ** 2


def alike(n_inputs, density=UNIFORM):
    return Domain(tuple(f"x{k + 1}" for k in range(n_inputs)), (density,) * n_inputs)


class Exact:
    """A function in a model's place, so that only the analysis can be at fault."""

    validation, errors = None, np.zeros(2)

    def __init__(self, function, gradient=None):
        self.predict, self.gradient = function, gradient or self._differences

    def _differences(self, z):
        steps = 1e-6 * np.eye(z.shape[1])
        return np.column_stack([self.predict(z + h) - self.predict(z - h) for h in steps]) / 2e-6


def exactly(function, domain, points=None, **options):
    points = domain.sample(200, 0) if points is None else points
    return sensitivity(Exact(function), domain, points, function(points), **options)


def answer_table(name):
    return pd.read_csv(Path(__file__).parents[1] / "cases" / "answers" / f"{name}.csv")


@cache
def answer(name):
    """The default model of a table in tests/cases/answers, with its domain and runs."""
    table = answer_table(name)
    *inputs, values = (column for _, column in table.items())
    densities = tuple(Density("uniform", column.min(), column.max()) for column in inputs)
    domain = Domain(tuple(table.columns[:-1]), densities)
    points, values = domain.normalise(np.column_stack(inputs)), values.to_numpy()
    model = fit_surrogate(points, values, zeros=domain.normalise(np.zeros(len(inputs))))
    return model, domain, points, values


@cache
def noise():
    domain = alike(4)
    points, values = domain.sample(60, 0), np.random.default_rng(1).standard_normal(60)
    return fit_surrogate(points, values), domain, points, values
