"""A surrogate as a Python file that needs only NumPy."""

import inspect
from dataclasses import asdict
from pprint import pformat
from typing import Any

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.polynomials import hermite_basis
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate import gaussian
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.transform import LARGEST_LOGARITHM
from ridge_explorer.surrogate.variance import PolynomialVariance

_HEAD = '''"""A surrogate from Ridge Explorer. {description}.

predict(x) gives OUTPUT for the INPUTS, in that order and in their physical units. A categorical
input is given as the name of one of its LEVELS.
interval(x) gives the lower and upper ends of its 90% interval.
TRUST says how well it predicted held-out runs.
"""

import numpy as np

'''

_PREDICT = '''

def predict(x):
    """One value for a design of shape (inputs,), or one per row of (designs, inputs)."""
    return in_units(evaluate(coordinates(x), **FIELDS), x)


def interval(x):
    """The lower and upper ends of the 90% interval, each shaped as by `predict`."""
    z = coordinates(x)
    levels = evaluate(z, **FIELDS)
    factors = np.exp(np.interp(levels, ERRORS["knots"], ERRORS["log_factors"]))
    widths = ERRORS["quantile"] * factors * np.sqrt(variance(z, **VARIANCE))
    return in_units(levels - widths, x), in_units(levels + widths, x)


def coordinates(x):
    """The normalised inputs, with those that the model takes in logarithms replaced."""
    z = normalised(x)
    for k, zero, smallest, scale, offset in LOGGED_INPUTS:
        z[:, k] = offset + scale * np.log(np.maximum(z[:, k] - zero, smallest))
    return z


def in_units(levels, x):
    values = np.exp(levels.clip(-LARGEST_LOGARITHM, LARGEST_LOGARITHM)) if LOGGED_OUTPUT else levels
    values = values if FLOOR is None else np.maximum(values, FLOOR)
    values = values if CEILING is None else np.minimum(values, CEILING)
    values = np.exp(values) if FITTED_TO_LOGARITHMS else values
    return values if np.ndim(x) == 2 else values[0]


'''

INPUT_FUNCTIONS = '''def normalised(x):
    given = np.array(x, dtype=object if LEVELS else float, ndmin=2)
    if given.ndim != 2 or given.shape[1] != len(INPUTS):
        raise ValueError(f"Each design needs {len(INPUTS)} inputs; the shape is {np.shape(x)}.")
    columns = []
    for k, cells in enumerate(given.T):
        columns += indicators(cells, LEVELS[k]) if k in LEVELS else [cells.astype(float)]
    z = np.column_stack(columns)
    z[:, LOGARITHMIC] = np.log(z[:, LOGARITHMIC])
    return (z - CENTRE) / SCALE


def indicators(cells, levels):
    """A column for each level, which is 1 at that level. Two levels need only the second."""
    names = [(c if isinstance(c, str) else f"{c:.15g}").strip().casefold() for c in cells]
    found = np.array([[name == level.casefold() for name in names] for level in levels])
    if not found.any(axis=0).all():
        raise ValueError(f"{cells[found.any(axis=0).argmin()]!r} is not one of {levels}.")
    return list(found[len(levels) == 2 :].astype(float))


'''

_CONSTANT_VARIANCE = """def variance(points):
    return 1.0
"""

_POLYNOMIAL_VARIANCE = '''def variance(points, centre, along, across, degree):
    """One plus the leverage, which grows with the distance from the runs' centre."""
    squares = np.sum(((points - centre) @ np.array(along)) ** 2, axis=1).clip(max=1e10)
    return 1 + squares**degree + np.sum(((points - centre) * across) ** 2, axis=1)
'''

PROCESS_VARIANCE = '''\
def variance(points, centre, across, weights, sites, metric, linear, noise, shape):
    """The Gaussian process's posterior variance, given values at the sites, raised outside."""
    y, sites = (points - centre) @ np.array(weights), np.array(sites)

    def covariance(left):
        squares = np.sum(left @ metric * left, axis=1)[:, None] - 2 * left @ metric @ sites.T
        squares = np.maximum(squares + np.sum(sites @ metric * sites, axis=1), 0)
        return 1 + left @ linear @ sites.T + np.exp(-shape * np.log1p(squares / (2 * shape)))

    cross, among = covariance(y).T, covariance(sites) + noise * np.eye(len(sites))
    known = np.sum(cross * np.linalg.solve(among, cross), axis=0)
    outside = np.sum(((points - centre) * across) ** 2, axis=1).clip(min=1)
    return outside * (np.maximum(2 + np.sum(y @ linear * y, axis=1) - known, 0) + noise)
'''

_POLYNOMIAL = '''def evaluate(points, centre, weights, powers, coefficients):
    """A sum of products of orthonormal Hermite polynomials of the ridge coordinates."""
    y, powers = ((points - centre) @ np.array(weights)).T, np.array(powers)
    hermite = [np.ones_like(y), y]
    for k in range(2, powers.max() + 1):
        hermite.append((y * hermite[-1] - np.sqrt(k - 1) * hermite[-2]) / np.sqrt(k))
    return np.array(coefficients) @ np.array(hermite)[powers, np.arange(len(y))].prod(axis=1)
'''


def python_source(
    model: Surrogate, domain: Domain, label: str, *, logged_values: bool = False, trust: str = ""
) -> str:
    """A module whose `predict` takes physical inputs. Names appear only as string literals.

    `logged_values` says that the model was given the output's logarithm, which is then undone.
    """
    transform, errors = model.transform, model.error_model
    parts = (transform.zeros, transform.smallest, transform.scales, transform.offsets)
    constants = {
        "TRUST": trust,
        "OUTPUT": str(label),
        **input_constants(domain),
        "LOGGED_INPUTS": list(zip(*(p.tolist() for p in (transform.logged, *parts)), strict=True)),
        "LOGGED_OUTPUT": bool(transform.logged_output),
        "LARGEST_LOGARITHM": LARGEST_LOGARITHM,
        "FLOOR": transform.floor,
        "CEILING": transform.ceiling,
        "FITTED_TO_LOGARITHMS": bool(logged_values),
    }
    (fields, evaluate), (variance_fields, variance) = _function(model), _variance(model)
    widths = {
        "quantile": model.quantile(0.9),
        "knots": errors.knots if errors else [0.0],
        "log_factors": errors.log_factors if errors else [0.0],
    }
    numbers = {
        title: {name: np.asarray(value).tolist() for name, value in group.items()}
        for title, group in {
            "ERRORS": widths,
            "FIELDS": fields,
            "VARIANCE": variance_fields,
        }.items()
    }
    head = _HEAD.format(description=model.describe()) + assignments(constants)
    return f"{head}{_PREDICT}{INPUT_FUNCTIONS}{evaluate}\n\n{variance}\n\n{assignments(numbers)}"


def input_constants(domain: Domain) -> dict[str, Any]:
    """What `INPUT_FUNCTIONS` need."""
    centres, scales = np.where(domain.categorical, 0.5, domain.affine)
    return {
        "INPUTS": [str(name) for name in domain.names],
        "LEVELS": {k: list(d.levels) for k, d in enumerate(domain.densities) if d.levels},
        "LOGARITHMIC": domain.logarithmic.tolist(),
        "CENTRE": centres.tolist(),
        "SCALE": scales.tolist(),
    }


def _variance(model: Surrogate) -> tuple[dict[str, Any], str]:
    if model.error_model is None:
        return {}, _CONSTANT_VARIANCE
    variance = model.error_model.variance
    polynomial = isinstance(variance, PolynomialVariance)
    return asdict(variance), _POLYNOMIAL_VARIANCE if polynomial else PROCESS_VARIANCE


def _function(model: Surrogate) -> tuple[dict[str, Any], str]:
    ridge = model.function
    if not isinstance(ridge, PolynomialRidge):
        return ridge.fields(), inspect.getsource(gaussian.evaluate)
    fields = {name: getattr(ridge, name) for name in ("centre", "weights", "coefficients")}
    return fields | {"powers": hermite_basis(ridge.dimension, ridge.degree).powers}, _POLYNOMIAL


def assignments(constants: dict[str, Any]) -> str:
    return "".join(
        f"{name} = {pformat(value, width=100, compact=True, sort_dicts=False)}\n"
        for name, value in constants.items()
    )
