"""How much of some values' variance each input explains alone, with no model."""

import numpy as np

from ridge_explorer.numerics.arrays import Array

_SLICES = 8


def variance_along_inputs(points: Array, values: Array) -> Array:
    """For each input (m,), the variance among the values' means in equal slices along it."""
    ordered = (values - values.mean())[np.argsort(points, axis=0, kind="stable")]
    parts = np.array_split(ordered, min(_SLICES, len(values)))
    return np.sum([len(part) * part.mean(axis=0) ** 2 for part in parts], axis=0) / len(values)


def chance_variance(values: Array) -> float:
    """What `variance_along_inputs` seldom exceeds for an input that has no effect."""
    freedom = _SLICES - 1
    return float(values.var() * (freedom + 2 * np.sqrt(2 * freedom)) / len(values))
