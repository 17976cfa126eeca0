"""Rows of heights at shared, rising positions, joined by straight lines."""

import numpy as np

from ridge_explorer.numerics.arrays import Array, Mask


def heights_at(positions: Array, heights: Array, x: float) -> Array:
    """Each line's height at `x`, or at its nearer end."""
    place = float(np.interp(x, positions, np.arange(len(positions))))
    before, after = heights[:, int(place)], heights[:, int(np.ceil(place))]
    return before + place % 1 * (after - before)


def crossing(positions: Array, heights: Array, across: Array, up: Array) -> Mask:
    """Which lines pass through a box with these two pairs of edges. A gap breaks its line."""
    (left, right), (bottom, top) = np.sort(across), np.sort(up)
    if right < positions[0] or left > positions[-1]:
        return np.zeros(len(heights), dtype=bool)
    ends = [heights_at(positions, heights, x) for x in (left, right)]
    inside = np.column_stack([*ends, heights[:, (left <= positions) & (positions <= right)]])
    return (np.fmax.reduce(inside, axis=1) >= bottom) & (np.fmin.reduce(inside, axis=1) <= top)


def joined(positions: Array, heights: Array) -> tuple[Array, Array]:
    """All the lines as the x and y of one, with a gap after each."""
    gaps = np.full((len(heights), 1), np.nan)
    return np.tile(np.append(positions, np.nan), len(heights)), np.hstack([heights, gaps]).ravel()
