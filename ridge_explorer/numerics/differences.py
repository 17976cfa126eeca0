"""Gradients of a function that maps points (runs, m) to values (runs,)."""

from collections.abc import Callable

import numpy as np

from ridge_explorer.numerics.arrays import Array

Function = Callable[[Array], Array]


def complex_step(function: Callable[[np.ndarray], np.ndarray], points: Array) -> Array:
    """Exact to rounding for an analytic formula, because nothing is subtracted."""
    tiny = 1e-100
    steps = 1j * tiny * np.eye(points.shape[1])
    return np.column_stack([function(points + step).imag / tiny for step in steps])


def forward_differences(function: Function, points: Array, step: float) -> Array:
    """First-order differences, whose error is proportional to `step`."""
    values, moves = function(points), step * np.eye(points.shape[1])
    return np.column_stack([(function(points + move) - values) / step for move in moves])
