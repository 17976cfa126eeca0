"""A curve's surrogate as a Python file that needs only NumPy."""

import inspect
from dataclasses import asdict

import numpy as np

from ridge_explorer.report.export_python import (
    INPUT_FUNCTIONS,
    PROCESS_VARIANCE,
    assignments,
    input_constants,
)
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.surrogate.curves import function

_HEAD = '''"""The surrogate of a curve, from Ridge Explorer.

predict(x) gives OUTPUT at the POSITIONS along AXIS, for the INPUTS in that order and in their
physical units. A categorical input is given as the name of one of its LEVELS.
interval(x) gives the lower and upper ends of its 90% band.
TRUST says how well it predicted held-out runs.
"""

import numpy as np

'''

_PREDICT = '''

def predict(x):
    """A curve for a design of shape (inputs,), or one per row of (designs, inputs)."""
    return in_units(levels(coordinates(x)), x)


def interval(x):
    """The lower and upper ends of the 90% band, each shaped as by `predict`."""
    u = coordinates(x)
    widths = np.sqrt(variance(u, **VARIANCE))[:, None] * WIDTHS
    return in_units(levels(u) - widths, x), in_units(levels(u) + widths, x)


def coordinates(x):
    standard = (normalised(x) - FIELDS["centre"]) / FIELDS["scale"]
    return bent(standard, np.array(FIELDS["bends"]))[0]


def levels(u):
    """The mean curve plus its modes, whose coefficients are a Gaussian process's means."""
    sites, metric, shape = np.array(FIELDS["sites"]), FIELDS["metric"], FIELDS["shape"]
    squares = np.sum(u @ metric * u, axis=1)[:, None] - 2 * u @ metric @ sites.T
    squares = np.maximum(squares + np.sum(sites @ metric * sites, axis=1), 0)
    kernel = np.exp(-shape * np.log1p(squares / (2 * shape)))
    covariances = kernel + u @ FIELDS["linear"] @ sites.T + 1
    return FIELDS["mean"] + covariances @ FIELDS["dual_weights"] @ FIELDS["shapes"]


def in_units(levels, x):
    values = FIELDS["knee"] * np.sinh(levels.clip(-300, 300)) if FIELDS["knee"] else levels
    values = values if FIELDS["floor"] is None else np.maximum(values, FIELDS["floor"])
    values = values if FIELDS["ceiling"] is None else np.minimum(values, FIELDS["ceiling"])
    return values if np.ndim(x) == 2 else values[0]


'''


def curve_source(analysis: CurveAnalysis) -> str:
    """Names appear only as string literals."""
    model = analysis.surrogate()
    constants = {
        "TRUST": " ".join(analysis.statements()),
        "OUTPUT": analysis.heading,
        "AXIS": analysis.curve.axis,
        "POSITIONS": analysis.curve.positions.tolist(),
        **input_constants(analysis.inputs.runs.domain),
    }
    numbers = {
        "WIDTHS": (model.quantile(0.9) * model.widths).tolist(),
        **{
            title: {name: np.asarray(value).tolist() for name, value in asdict(part).items()}
            for title, part in (("FIELDS", model.function), ("VARIANCE", model.variance))
        },
    }
    code = f"{INPUT_FUNCTIONS}{inspect.getsource(function.bent)}\n\n{PROCESS_VARIANCE}"
    return f"{_HEAD}{assignments(constants)}{_PREDICT}{code}\n\n{assignments(numbers)}"
