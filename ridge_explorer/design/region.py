"""The shadow of the bounds on one or two directions, and the parts of it that hold no runs."""

import numpy as np

from ridge_explorer.design.response import Response
from ridge_explorer.design.support import Coverage
from ridge_explorer.numerics.arrays import Array, Mask
from ridge_explorer.numerics.subspaces import fix_signs
from ridge_explorer.subspace.fitted import curved_directions


def plane_of(response: Response) -> Array:
    """(m, 2): the surrogate's first two directions, or its only one and the most curved other.

    With one input, the second column is zero.
    """
    plane, points = response.directions[:, :2], response.points
    if len(plane) == 1:
        return np.hstack([plane, [[0.0]]])
    if plane.shape[1] == 1:
        errors = (response.values - response.model.predict(points)) / response.scale
        return np.hstack([plane, fix_signs(curved_directions(points, errors, plane, 1))])
    return plane


def zonotope(directions: Array, lower: Array, upper: Array) -> Array:
    """The corners of {z @ directions : lower ≤ z ≤ upper}.

    For directions (m, 1) they are the two ends, and for (m, 2) they go round anticlockwise.
    """
    centre, edges = (lower + upper) / 2 @ directions, (upper - lower)[:, None] * directions
    if directions.shape[1] == 1:
        return centre + np.abs(edges).sum() * np.array([[-0.5], [0.5]])
    edges = np.where(edges[:, 1:] < 0, -edges, edges)
    edges = edges[np.argsort(np.arctan2(np.abs(edges[:, 1]), edges[:, 0]))]
    return centre - edges.sum(axis=0) / 2 + np.cumsum(np.vstack([edges, -edges]), axis=0)


def empty_cells(corners: Array, shadows: Array, n_cells: int = 80) -> Mask:
    """Which cells of a grid over a zonotope are inside it and far from every run's shadow.

    The grid spans the corners. Its shape is (cells,) or, with the first direction across,
    (cells, cells).
    """
    steps = (np.arange(n_cells) + 0.5) / n_cells
    axes = corners.min(axis=0)[:, None] + np.ptp(corners, axis=0)[:, None] * steps
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    cells = grid.reshape(-1, len(axes))
    empty = ~Coverage(shadows).covers(cells)
    if len(axes) == 2:
        for corner, edge in zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True):
            empty &= (cells - corner) @ [-edge[1], edge[0]] >= -1e-12
    return empty.reshape(grid.shape[:-1])
