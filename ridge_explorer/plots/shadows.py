"""Figures 7 and 8 of the paper: the runs along one direction and along two."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import CDSView, GlyphRenderer, GroupFilter, LegendItem
from contourpy import contour_generator

from ridge_explorer.data.colouring import Colouring
from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.plots.canvas import BLUE, INK, ORANGE, label_axes, legend_above
from ridge_explorer.plots.runs import (
    SELECTED,
    RunSource,
    add_to_tools,
    hover_runs,
    runs_figure,
    unzoom_if_new,
)
from ridge_explorer.plots.shading import Shading
from ridge_explorer.plots.sources import clear, empty_source, write_rows
from ridge_explorer.plots.unfinished import UnfinishedMarks
from ridge_explorer.ridge.shadow import Shadow

_ROOM_FOR_LEVELS = 120
_SETS = (("training", "circle", BLUE, 4), ("held out", "triangle", ORANGE, 6))


class ShadowPlots:
    """The figures `line` and `plane`. They share one source, so a selection shows in both."""

    shows_legend = True

    def __init__(self, name: str = "shadow") -> None:
        self.runs = RunSource("value", "shade", "held_out", "along", "first", "second", name=name)
        self.curve = empty_source("along", "fit", name=f"{name}-curve")
        self.contours = empty_source("level", "first", "second", name=f"{name}-contours")
        self._shading = Shading(2)
        self.line = runs_figure(f"{name}-1d", "Direction 1")
        self.plane = runs_figure(f"{name}-2d", "Direction 1", "Direction 2")
        drawn = self._dots = list[list[GlyphRenderer]]()
        for plot, x, y in ((self.line, "along", "value"), (self.plane, "first", "second")):
            dots = [
                plot.scatter(
                    x,
                    y,
                    source=self.runs.source,
                    view=CDSView(filter=GroupFilter(column_name="held_out", group=k)),
                    marker=marker,
                    size=size,
                    line_color=None,
                    fill_color=colour if plot is self.line else self._shading.colour,
                    fill_alpha=0.55 if plot is self.line else 0.85,
                    **SELECTED,
                )
                for k, (_, marker, colour, size) in enumerate(_SETS)
            ]
            hover_runs(plot, dots)
            plot.x_range.renderers = plot.y_range.renderers = dots
            drawn.append(dots)
        items = [
            LegendItem(label=label, renderers=[dots])
            for (label, *_), dots in zip(_SETS, drawn[0], strict=True)
        ]
        legend = legend_above(self.line, items)
        legend.visible = self.shows_legend
        self.line.line("along", "fit", source=self.curve, line_width=2.5, **INK)
        self.plane.line("first", "second", source=self.contours, line_width=1.2, **INK)
        for plot, bar in zip((self.line, self.plane), self._shading.bars, strict=True):
            plot.add_layout(bar, "right")
        self._legend, self._shading.bars[0].visible = legend, False
        self._coloured: list[GlyphRenderer] = []
        self._bases = np.zeros((0, 3))
        self._unfinished = UnfinishedMarks(name, self.line, self.plane)

    def show(
        self,
        rows: Indices,
        labels: Sequence[str],
        values: Array,
        held_out: Mask,
        line: Shadow,
        plane: Shadow | None,
        output: str,
        colouring: Colouring | None = None,
    ) -> None:
        """Draw these table rows. `labels` names every row of the table, and `output` the axis.

        Without a `colouring`, the plane goes by the output and the line by the training share.
        """
        shade = colouring or Colouring(output, values)
        first, second = plane.coordinates.T if plane else np.full((2, len(rows)), np.nan)
        self.runs.write(
            rows,
            labels,
            value=values,
            shade=shade.values,
            held_out=held_out.astype(np.int8),
            along=line.coordinates[:, 0].astype(np.float32),
            first=first.astype(np.float32),
            second=second.astype(np.float32),
        )
        self._restyle(colouring is not None, bool(shade.levels))
        self._shading.show(shade)
        label_axes(self.line, y_label=output)
        for plot in self.line, self.plane:
            unzoom_if_new(plot, output, float(values.min()), float(values.max()))
        curve = [] if line.surface is None else [line.axes[0], line.surface]
        write_rows(self.curve, np.transpose(curve))
        write_rows(self.contours, _contours(plane, values))
        gap = np.full((len(line.basis), 2), np.nan)
        self._bases = np.hstack([line.basis, plane.basis if plane else gap])

    def show_unfinished(self, kind: str, names: Sequence[str], points: Array, count: int) -> None:
        """After `show`, mark the "failed" or the "pending" runs at their normalised points."""
        values = np.asarray(self.runs.source.data["value"])
        self._unfinished.show(kind, names, points @ self._bases, count, values)

    def _restyle(self, coloured: bool, by_level: bool) -> None:
        """Coloured runs have renderers of their own, as a legend cannot draw varying colours."""
        shading = self._shading
        self.plane.min_border_right = _ROOM_FOR_LEVELS if by_level else None
        if coloured == shading.bars[0].visible:
            return
        if not self._coloured:
            look = {"marker": shading.marker, "fill_color": shading.colour, "line_color": None}
            for plot, x, y in (self.line, "along", "value"), (self.plane, "first", "second"):
                dots = plot.scatter(x, y, source=self.runs.source, size=6, **look, **SELECTED)
                plot.renderers = [dots, *plot.renderers[:-1]]
                add_to_tools(plot, dots)
                self._coloured.append(dots)
        shading.bars[0].visible, self._legend.visible = coloured, self.shows_legend and not coloured
        for renderer in (*self._dots[0], *self._dots[1], *self._coloured):
            renderer.visible = coloured == (renderer in self._coloured)

    def clear(self) -> None:
        self.runs.clear()
        clear(self.curve, self.contours)
        self._unfinished.clear()


def _contours(plane: Shadow | None, values: Array) -> Array:
    """Rows of a level and a place. They make one line, with a gap after each contour."""
    pieces = [np.zeros((0, 3))]
    if plane and plane.surface is not None and np.ptp(values):
        tracer = contour_generator(plane.axes[0], plane.axes[1], plane.surface)
        for level in np.linspace(values.min(), values.max(), 12)[1:-1]:
            for path in tracer.lines(level):
                pieces += [np.insert(np.asarray(path), 0, level, axis=1), np.full((1, 3), np.nan)]
    return np.vstack(pieces)
