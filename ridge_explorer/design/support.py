"""Where there are runs enough to believe a surrogate, and where it extrapolates."""

from math import ceil

import numpy as np

from ridge_explorer.numerics.arrays import Array, Mask, standard_deviation
from ridge_explorer.numerics.subspaces import leading_directions
from ridge_explorer.surrogate.transform import Transform, TransformedRidge

_MOST_SITES, _MOST_CELLS = 10_000, 2_000_000
_PROBES, _CELLS_AT_ONCE = 500, 200_000
_SHORTEST_RADIUS = 0.3


class Coverage:
    """The points that are about as near to a run as the runs are to each other.

    Distance is measured after `transform`, along `directions` (m, k) or all inputs, in the runs'
    standard deviations. The support radius is the 99th percentile of the distance from a run to
    its nearest neighbour. Of very many runs, an even sample stands for all. `radius_factor`
    multiplies the radius.
    """

    def __init__(
        self,
        points: Array,
        directions: Array | None = None,
        transform: Transform | None = None,
        radius_factor: float = 1.0,
    ) -> None:
        self._directions, self._transform = directions, transform or Transform()
        sites = self._project(points)
        sites = sites[:: ceil(max(sites.size / _MOST_CELLS, len(sites) / _MOST_SITES))]
        self._scale = np.maximum(standard_deviation(sites), 1e-6)
        self._sites = np.asfortranarray(sites / self._scale)
        self._halves = np.vecdot(self._sites, self._sites) / 2
        gaps = [self._gap(site) for site in self._sites[:: -(-len(sites) // _PROBES)]]
        self._radius = radius_factor * max(
            float(np.quantile(gaps, 0.99, method="lower")), _SHORTEST_RADIUS
        )

    @property
    def radii(self) -> Array:
        """The support radius along each direction, or each input, in its own units."""
        return self._radius * self._scale

    def remoteness(self, points: Array) -> Array:
        """Each point's squared distance to the nearest run, over the squared support radius."""
        offsets = self._offsets(points)
        return np.vecdot(offsets, offsets)

    def gradient(self, points: Array) -> Array:
        """The gradient of `remoteness`, shape (points, m)."""
        slopes = 2 * self._offsets(points) / self.radii
        slopes = slopes if self._directions is None else slopes @ self._directions.T
        return slopes * self._transform.derivatives(points)

    def covers(self, points: Array) -> Mask:
        return self.remoteness(points) <= 1

    def _project(self, points: Array) -> Array:
        coordinates = self._transform.coordinates(points)
        return coordinates if self._directions is None else coordinates @ self._directions

    def _offsets(self, points: Array) -> Array:
        places = self._project(points) / self._scale
        step = max(1, _CELLS_AT_ONCE // len(self._sites))
        nearest = [
            np.argmax(places[start : start + step] @ self._sites.T - self._halves, axis=1)
            for start in range(0, len(places), step)
        ]
        return (places - self._sites[np.concatenate(nearest)]) / self._radius

    def _gap(self, site: Array) -> float:
        """The distance to the nearest run that is not a repeat of this one."""
        squares = site @ site + 2 * (self._halves - self._sites @ site)
        others = squares[squares > 1e-10 * (1 + site @ site)]
        return float(np.sqrt(others.min())) if len(others) else 0.0


class Support:
    """The coverage on the shadow plot, along all of a surrogate's directions, and in all inputs.

    `directions` (m, k) are in the runs' coordinates. With a `model`, the second coverage is along
    its own basis, in its own coordinates.
    """

    def __init__(
        self,
        points: Array,
        directions: Array,
        model: TransformedRidge | None = None,
        radius_factor: float = 1.0,
    ) -> None:
        self.shadow = Coverage(points, directions[:, :2], radius_factor=radius_factor)
        self.overall = Coverage(points, radius_factor=radius_factor)
        basis, transform = (model.basis, model.transform) if model else (directions, None)
        self.along = Coverage(points, basis, transform, radius_factor)

    def covers(self, points: Array) -> Mask:
        return self.shadow.covers(points) & self.along.covers(points) & self.overall.covers(points)


def linear_directions(model: TransformedRidge, points: Array) -> Array:
    """The model's directions in the coordinates of the runs `points`, in order of importance.

    With logged inputs it is no ridge there. They are then the leading directions of its gradients:
    one for each of its own and one for each logarithm.
    """
    if not len(model.transform.logged):
        return model.basis
    gradients = model.gradient(points[:: ceil(len(points) / _PROBES)])
    count = model.dimension + len(model.transform.logged)
    return leading_directions(gradients / (np.abs(gradients).max() or 1.0), count)
