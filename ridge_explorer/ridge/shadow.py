"""The numbers behind a shadow plot: runs seen along one or two directions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices

MOST_SHOWN = 4000
_EXTREMES = 40


@dataclass(frozen=True, eq=False)
class Shadow:
    basis: Array
    """(inputs, 1 or 2)."""
    coordinates: Array
    """(runs, 1 or 2)."""
    axes: Array
    """(1 or 2, grid): even steps across the runs' extent along each direction."""
    surface: Array | None
    """The model, if any, on that grid: (grid,), or (second direction, first direction)."""


def project(points: Array, basis: Array, predict: Callable[[Array], Array] | None = None) -> Shadow:
    """Project onto an orthonormal `basis`. `predict` should vary along those directions only."""
    coordinates = points @ basis
    size = 121 if basis.shape[1] == 1 else 41
    axes = np.linspace(coordinates.min(axis=0), coordinates.max(axis=0), size, axis=-1)
    if predict is None:
        return Shadow(basis, coordinates, axes, None)
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    surface = predict(grid.reshape(-1, len(axes)) @ basis.T).reshape(grid.shape[:-1])
    return Shadow(basis, coordinates, axes, surface)


def thin(*measures: Array) -> Indices:
    """Positions of the runs to draw: all, or the extremes of each measure and an even sample."""
    n_runs = len(measures[0])
    if n_runs <= MOST_SHOWN:
        return np.arange(n_runs)
    ends = [np.argpartition(measure, (_EXTREMES, -_EXTREMES)) for measure in measures]
    extremes = np.concatenate([np.r_[order[:_EXTREMES], order[-_EXTREMES:]] for order in ends])
    sample = np.random.default_rng(0).choice(n_runs, MOST_SHOWN - len(extremes), replace=False)
    return np.union1d(extremes, sample)
