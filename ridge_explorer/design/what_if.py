"""Whether to believe what a surrogate says of one design, and the real runs nearest to it."""

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.design.response import Response
from ridge_explorer.numerics.arrays import Array, Indices


def nearest_runs(points: Array, design: Array, count: int) -> tuple[Indices, Array]:
    """The positions of the nearest runs, and their distances in normalised inputs."""
    squares = np.vecdot(points, points) - 2 * points @ design
    near = np.argpartition(squares, min(count, len(points)) - 1)[:count]
    distances = np.linalg.norm(points[near] - design, axis=1)
    order = np.argsort(distances, kind="stable")
    return near[order], distances[order]


def extrapolation(response: Response, domain: Domain, design: Array) -> str:
    """Why the interval at one normalised design may not hold; empty if there is no reason."""
    outside, support, point = domain.outside(design), response.support, design[None]
    if outside.any():
        return f"{domain.coordinates[outside.argmax()]} is outside its bounds"
    if not (support.shadow.covers(point) & support.along.covers(point)):
        return "no run is near along the directions that matter"
    if not support.overall.covers(point):
        return "no run has a similar mix of inputs"
    return ""
