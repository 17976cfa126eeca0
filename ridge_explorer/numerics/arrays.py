"""Array types, and the checks that every public function makes on its arguments."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ridge_explorer import limits
from ridge_explorer.errors import InputError

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def as_matrix(
    data: ArrayLike, what: str, most: int = limits.INPUTS, columns: str = "inputs"
) -> Array:
    """A finite array with a row for each run, and at most so many columns."""
    matrix = _as_finite(data, what)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{what} must have shape (runs, {columns}), not {matrix.shape}.")
    limits.at_most(matrix.shape[1], most, columns)
    return matrix


def as_points(data: ArrayLike, n_inputs: int) -> Array:
    """A finite (runs, n_inputs) array, to evaluate a fit at. A single point is taken too."""
    points = as_matrix(np.atleast_2d(np.asarray(data)), "points")
    if points.shape[1] != n_inputs:
        raise InputError(f"The fit has {n_inputs} inputs, not {points.shape[1]}.")
    return points


def as_values(data: ArrayLike, n_runs: int) -> Array:
    """A finite (runs,) array. A single column is taken too."""
    values = _as_finite(data, "values")
    if values.shape not in {(n_runs,), (n_runs, 1)}:
        raise InputError(f"values must have shape ({n_runs},), one per run, not {values.shape}.")
    return values.reshape(n_runs)


def standard_deviation(data: Array) -> Array:
    """Each column's standard deviation, or 1 for a constant one so that it can be divided by."""
    shifted = data - data[0]
    size = np.maximum(shifted.max(axis=0), -shifted.min(axis=0))
    shifted /= np.where(size > 0, size, 1.0)  # Squares of values near 1e-160 would underflow.
    return np.where(size > 0, size * shifted.std(axis=0), 1.0)


def rms(errors: Array) -> float:
    """The root mean square, without overflow or underflow."""
    return float(np.hypot.reduce(errors, initial=0) / np.sqrt(len(errors)))


def r_squared(values: Array, predicted: Array) -> float:
    """1 − SSE/SST. A constant output has nothing to explain, and scores 0."""
    if not np.ptp(values):
        return 0.0
    return float(1 - np.mean(((values - predicted) / standard_deviation(values)) ** 2))


def _as_finite(data: ArrayLike, what: str) -> Array:
    try:
        array = np.asarray(data, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be numbers: {error}") from error
    if array.size and not max(array.max(), -array.min()) <= limits.MAGNITUDE:
        where = np.argwhere(~(np.abs(np.atleast_1d(array)) <= limits.MAGNITUDE))[0].tolist()
        raise InputError(
            f"{what}{where} is {np.atleast_1d(array)[tuple(where)]}; "
            f"every entry must be finite and at most {limits.MAGNITUDE:g} in size."
        )
    return array
