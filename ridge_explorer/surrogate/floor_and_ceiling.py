"""The floor and the ceiling that an output clearly has."""

import numpy as np

from ridge_explorer.numerics.arrays import Array

_FEWEST_TIED, _LEAST_TIED_SHARE = 3, 0.05
_NEAR_ZERO, _FEWEST_NEAR, _LEAST_NEAR_SHARE, _LEEWAY = 0.1, 8, 0.2, 1.15


def floor_and_ceiling(
    values: Array, *, zero_counts: bool, steepness: Array | None = None
) -> tuple[float | None, float | None]:
    """The floor and the ceiling of values at different points, None where there is none.

    Either is an extreme value that many runs share exactly. With `zero_counts`, zero is one too
    if no run crosses it, and the output flattens out there: a fifth of the runs crowd against it,
    or the nearest have small gradients. `steepness` has the gradients' lengths, NaN if unknown.
    """
    if not np.ptp(values):
        return None, None
    floor, ceiling = (_floor(side * values, zero_counts, steepness) for side in (1, -1))
    return floor, None if ceiling is None else 0.0 - ceiling


def _floor(values: Array, zero_counts: bool, steepness: Array | None) -> float | None:
    levels, counts = np.unique(values, return_counts=True)
    # On a grid every value is shared, so the extreme must be shared far more than is usual.
    usual = 2 * int(counts[1:-1].max(initial=0))
    if counts[0] >= max(_FEWEST_TIED, _LEAST_TIED_SHARE * len(values), usual + 1):
        return float(levels[0])
    near = int(np.count_nonzero(values <= _NEAR_ZERO * levels[-1]))
    crowded = near >= max(_FEWEST_NEAR, _LEAST_NEAR_SHARE * len(values))
    flat = steepness is not None and _flat_near_zero(values, steepness)
    return 0.0 if zero_counts and levels[0] >= 0 and (crowded or flat) else None


def _flat_near_zero(values: Array, steepness: Array) -> bool:
    """Whether the gradients shrink at least about as they would towards a parabola's foot at 0."""
    known = np.flatnonzero(np.isfinite(steepness))
    lowest = known[np.argsort(values[known])[:_FEWEST_NEAR]]
    if len(lowest) < _FEWEST_NEAR or values[lowest].max() > _NEAR_ZERO * np.median(values):
        return False
    height = np.median(values[lowest]) / (np.median(values) or 1.0)
    parabola = np.sqrt(max(height, 0.0)) * np.median(steepness[known])
    return bool(np.median(steepness[lowest]) < _LEEWAY * parabola)
