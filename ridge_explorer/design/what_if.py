"""What the surrogates say of one design, and whether to believe them."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.design.response import ROUNDING, Response
from ridge_explorer.numerics.arrays import Array, Indices

LEVEL = 0.9


@dataclass(frozen=True)
class Prediction:
    """`extrapolation` says why the interval may not hold, and is empty if there is no reason."""

    value: float
    lower: float
    upper: float
    extrapolation: str


def what_if(response: Response, domain: Domain, design: Array) -> Prediction:
    """The prediction at one normalised design, with its 90% interval."""
    (value,) = response.model.predict(design)
    (lower,), (upper,) = response.model.interval(design, LEVEL)
    return Prediction(value, lower, upper, _extrapolation(response, domain, design))


def nearest_runs(points: Array, design: Array, count: int) -> tuple[Indices, Array]:
    """The positions of the nearest runs, and their distances in normalised inputs."""
    squares = np.vecdot(points, points) - 2 * points @ design
    near = np.argpartition(squares, min(count, len(points)) - 1)[:count]
    distances = np.linalg.norm(points[near] - design, axis=1)
    order = np.argsort(distances, kind="stable")
    return near[order], distances[order]


def _extrapolation(response: Response, domain: Domain, design: Array) -> str:
    lower, upper = domain.box
    outside = (design < lower - ROUNDING) | (design > upper + ROUNDING)
    along, overall = response.coverages
    if outside.any():
        return f"{domain.names[outside.argmax()]} is outside its bounds"
    if not along.covers(design[None])[0]:
        return "no run is near along the directions that matter"
    if not overall.covers(design[None])[0]:
        return "no run has a similar mix of inputs"
    return ""
