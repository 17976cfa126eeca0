"""The floor and the ceiling that an output plainly has."""

import numpy as np

from ridge_explorer.numerics.arrays import Array

_FEWEST_TIED, _LEAST_TIED_SHARE = 3, 0.05
_NEAR_ZERO, _FEWEST_NEAR, _LEAST_NEAR_SHARE = 0.1, 8, 0.2


def floor_and_ceiling(values: Array, *, zero_counts: bool) -> tuple[float | None, float | None]:
    """The floor and the ceiling of values at different points, None where there is none.

    Either is an extreme value that many runs share exactly. With `zero_counts`, zero is one too
    if a fifth of the runs crowd against it and none crosses.
    """
    if not np.ptp(values):
        return None, None
    floor, ceiling = _floor(values, zero_counts), _floor(-values, zero_counts)
    return floor, None if ceiling is None else 0.0 - ceiling


def _floor(values: Array, zero_counts: bool) -> float | None:
    levels, counts = np.unique(values, return_counts=True)
    # On a grid every value is shared, so the extreme must be shared far more than is usual.
    usual = 2 * counts[1:-1].max(initial=0)
    if counts[0] >= max(_FEWEST_TIED, _LEAST_TIED_SHARE * len(values), usual + 1):
        return float(levels[0])
    near = np.count_nonzero(values <= _NEAR_ZERO * levels[-1])
    crowded = near >= max(_FEWEST_NEAR, _LEAST_NEAR_SHARE * len(values))
    return 0.0 if zero_counts and levels[0] >= 0 and crowded else None
