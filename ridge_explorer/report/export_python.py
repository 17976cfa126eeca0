"""A surrogate as a Python file that needs only NumPy."""

import inspect
from pprint import pformat
from typing import Any

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.polynomials import hermite_basis
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate import gaussian
from ridge_explorer.surrogate.model import Surrogate

_HEAD = '''"""A surrogate from Ridge Explorer. {description}.

predict(x) gives OUTPUT for the INPUTS, in that order and in their physical units.
Nine in ten held-out runs were within HALF_WIDTH of their prediction.
"""

import numpy as np

'''

_PREDICT = '''

def predict(x):
    """One value for a design of shape (inputs,), or one per row of (designs, inputs)."""
    z = np.array(x, dtype=float, ndmin=2)
    if z.ndim != 2 or z.shape[1] != len(INPUTS):
        raise ValueError(f"Each design needs {len(INPUTS)} inputs; the shape is {np.shape(x)}.")
    z[:, LOGARITHMIC] = np.log(z[:, LOGARITHMIC])
    values = evaluate((z - CENTRE) / SCALE, **FIELDS)
    return values if np.ndim(x) == 2 else values[0]


'''

_POLYNOMIAL = '''def evaluate(points, centre, weights, powers, coefficients):
    """A sum of products of orthonormal Hermite polynomials of the ridge coordinates."""
    y, powers = ((points - centre) @ np.array(weights)).T, np.array(powers)
    hermite = [np.ones_like(y), y]
    for k in range(2, powers.max() + 1):
        hermite.append((y * hermite[-1] - np.sqrt(k - 1) * hermite[-2]) / np.sqrt(k))
    return np.array(coefficients) @ np.array(hermite)[powers, np.arange(len(y))].prod(axis=1)
'''


def python_source(model: Surrogate, domain: Domain, label: str) -> str:
    """A module whose `predict` takes physical inputs. Names appear only as string literals."""
    centres, scales = np.array([density.centre_and_scale for density in domain.densities]).T
    (lower,), (upper,) = model.interval(np.zeros(len(centres)))
    fields, evaluate = _function(model)
    constants = {
        "OUTPUT": str(label),
        "INPUTS": [str(name) for name in domain.names],
        "HALF_WIDTH": float(upper - lower) / 2,
        "LOGARITHMIC": domain.logarithmic.tolist(),
        "CENTRE": centres.tolist(),
        "SCALE": scales.tolist(),
    }
    numbers = {"FIELDS": {name: np.asarray(value).tolist() for name, value in fields.items()}}
    head = _HEAD.format(description=model.describe())
    return f"{head}{_assignments(constants)}{_PREDICT}{evaluate}\n\n{_assignments(numbers)}"


def _function(model: Surrogate) -> tuple[dict[str, Any], str]:
    ridge = model.function
    if not isinstance(ridge, PolynomialRidge):
        return ridge.fields(), inspect.getsource(gaussian.evaluate)
    fields = {name: getattr(ridge, name) for name in ("centre", "weights", "coefficients")}
    return fields | {"powers": hermite_basis(ridge.dimension, ridge.degree).powers}, _POLYNOMIAL


def _assignments(constants: dict[str, Any]) -> str:
    return "".join(
        f"{name} = {pformat(value, width=100, compact=True, sort_dicts=False)}\n"
        for name, value in constants.items()
    )
