"""Where the runs and the bounds fall on a model's leading directions."""

import numpy as np

from ridge_explorer.design.region import empty_cells, plane_of, zonotope
from ridge_explorer.design.what_if import extrapolation
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.ridge.shadow import project, thin
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.statements import caution


class DesignMap:
    """The Design page's shadow plots of one output. It fits the model, so build it in a job.

    `attainable` has, for one direction and for two, the corners of the attainable range and
    the cells of that which hold no runs.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.response = analysis, analysis.response
        self.domain, self.plane = analysis.domain, plane_of(self.response)
        self.caution = caution([analysis])
        points, n = self.response.points, self.response.directions.shape[1]
        self.values = analysis.in_units(self.response.values)
        self.residuals = self.values - self._predict(points)
        self.shown = thin(self.values, self.residuals, *(points @ self.plane).T)
        self.shadows = [
            project(points[self.shown], self.plane[:, :k], self._predict if k >= n else None)
            for k in (1, 2)
        ]
        corners = [zonotope(self.plane[:, :k], *self.domain.box) for k in (1, 2)]
        self.attainable = [
            (c, empty_cells(c, points @ self.plane[:, : c.shape[1]])) for c in corners
        ]
        extrapolation(self.response, self.domain, self.domain.centre)  # For the first drag.

    @classmethod
    def of(cls, analysis: Analysis) -> DesignMap:
        """Built once, so that a job can have it ready before the page turns to `analysis`."""
        return analysis.cache.get(("design map", analysis), lambda: cls(analysis))

    def places(self, points: Array) -> Array:
        """For each normalised point, its two coordinates, its prediction and its interval."""
        return np.hstack([points @ self.plane, self.analysis.predictions(points)])

    def _predict(self, points: Array) -> Array:
        return self.analysis.in_units(self.response.model.predict(points))
