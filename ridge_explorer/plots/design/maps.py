"""Shadow plots that also show the attainable range, where runs are missing, and designs."""

import numpy as np
from bokeh.models import ColumnDataSource, GlyphRenderer

from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.plots.canvas import GREY, INK, ORANGE, Figure
from ridge_explorer.plots.shadows import ShadowPlots
from ridge_explorer.plots.sources import empty_source, write_rows

CURRENT = "#d55e00"
PROPOSED = {"marker": "diamond", "size": 15, "fill_color": ORANGE, **INK}
_NO_DATA = {"fill_color": GREY, "fill_alpha": 0.12, "line_color": None, "level": "underlay"}
_HATCH = {"hatch_pattern": "/", "hatch_color": GREY, "hatch_alpha": 0.22, "hatch_scale": 9}


def star(plot: Figure, x: str, y: str, source: ColumnDataSource) -> GlyphRenderer:
    """The design that is being looked at. As an overlay, it moves without redrawing the runs."""
    return plot.scatter(
        x, y, source=source, marker="star", size=20, fill_color=CURRENT, level="overlay", **INK
    )


class DesignMaps(ShadowPlots):
    """A star marks the current design, with its interval, and diamonds mark proposed ones."""

    shows_legend = False

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._outline = empty_source("first", "second", name=f"{name}-outline")
        self._ends = empty_source("first")
        self._gaps = empty_source("left", "right")
        self._holes = empty_source("left", "right", "bottom", "top")
        columns = ("first", "second", "value", "lower", "upper")
        self._current = empty_source(*columns, name=f"{name}-current")
        self._proposed = empty_source(*columns, name=f"{name}-proposed")

        line, plane, dashed = self.line, self.plane, {"line_dash": "dashed", **INK}
        line.vstrip("left", "right", source=self._gaps, **_NO_DATA, **_HATCH)
        plane.quad("left", "right", "top", "bottom", source=self._holes, **_NO_DATA, **_HATCH)
        line.x_range.renderers = [line.vspan("first", source=self._ends, **dashed)]
        outline = plane.line("first", "second", source=self._outline, **dashed)
        plane.x_range.renderers = plane.y_range.renderers = [outline]
        interval = line.segment(
            "first",
            "lower",
            "first",
            "upper",
            source=self._current,
            line_width=2,
            level="overlay",
            **INK,
        )
        for plot, y in ((line, "value"), (plane, "second")):
            proposed = plot.scatter("first", y, source=self._proposed, **PROPOSED)
            plot.y_range.renderers = [*plot.y_range.renderers, proposed]
            star(plot, "first", y, self._current)
        line.y_range.renderers = [*line.y_range.renderers, interval]

    def show_attainable(self, ends: Array, gaps: Mask, corners: Array, holes: Mask) -> None:
        """The zonotopes of one and two directions, each with its `empty_cells`."""
        self._ends.data = {"first": ends[:, 0]}
        _, left, right = _stretches(gaps[None], ends[:, 0])
        self._gaps.data = {"left": left, "right": right}
        first, second = np.vstack([corners, corners[0]]).T
        self._outline.data = {"first": first, "second": second}
        rows, left, right = _stretches(holes, first)
        levels = np.linspace(second.min(), second.max(), len(holes) + 1)
        self._holes.data = {
            "left": left,
            "right": right,
            "bottom": levels[rows],
            "top": levels[rows + 1],
        }

    def mark(self, places: Array) -> None:
        """The current design, as a row of two coordinates, a prediction and its two ends."""
        write_rows(self._current, places)

    def propose(self, places: Array) -> None:
        write_rows(self._proposed, places)


def _stretches(cells: Mask, extent: Array) -> tuple[Indices, Array, Array]:
    """The row, left edge and right edge of each unbroken stretch of marked cells."""
    edges = np.linspace(extent.min(), extent.max(), cells.shape[1] + 1)
    rows, changes = np.nonzero(np.diff(cells, prepend=False, append=False))
    return rows[::2], edges[changes[::2]], edges[changes[1::2]]
