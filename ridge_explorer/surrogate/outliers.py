"""Outputs so far from all the others that their runs have probably diverged."""

import numpy as np
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Indices

_FEWEST_RUNS, _MOST_WILD, _LEAST_JUMP = 8, 0.2, 20.0


def wild_outputs(values: ArrayLike) -> Indices:
    """The positions of up to a fifth of the values that lie beyond a wide gap. NaN is skipped.

    In order of distance from the median, the first wild value is at least 20 times as far as the
    one before. The heavier the tail of the others, the larger that jump must be: the square of
    their largest distance over their median distance. So a heavy tail alone is not wild.
    """
    numbers = np.asarray(values, dtype=float)
    known = np.flatnonzero(np.isfinite(numbers))
    if len(known) < _FEWEST_RUNS:
        return known[:0]
    distances = np.abs(numbers[known] - np.median(numbers[known]))
    order = np.argsort(distances, kind="stable")[np.count_nonzero(distances == 0) :]
    logs = np.log(distances[order])
    first = np.arange(max(_FEWEST_RUNS // 2, int(np.ceil((1 - _MOST_WILD) * len(logs)))), len(logs))
    needed = np.maximum(np.log(_LEAST_JUMP), 2 * (logs[first - 1] - logs[first // 2]))
    gaps = first[logs[first] - logs[first - 1] > needed]
    return np.sort(known[order[gaps[0] :]]) if len(gaps) else known[:0]
