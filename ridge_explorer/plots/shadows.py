"""Figures 7 and 8 of the paper: the runs along one direction and along two."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import (
    CDSView,
    ColorBar,
    GroupFilter,
    Legend,
    LegendItem,
    LinearColorMapper,
)
from bokeh.palettes import Viridis256
from contourpy import contour_generator

from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.plots.canvas import BLUE, INK, ORANGE, compact_legend, label_axes
from ridge_explorer.plots.runs import SELECTED, RunSource, hover_runs, runs_figure
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.ridge.shadow import Shadow

_PALETTE = Viridis256[36:]  # The darkest would vanish on a dark page.
_SETS = (("training", "circle", BLUE, 4), ("held out", "triangle", ORANGE, 6))


class ShadowPlots:
    """The figures `line` and `plane`. They share one source, so a selection shows in both."""

    def __init__(self, name: str = "shadow") -> None:
        self.runs = RunSource("value", "held_out", "along", "first", "second", name=name)
        self.curve = empty_source("along", "fit", name=f"{name}-curve")
        self.contours = empty_source("level", "first", "second", name=f"{name}-contours")
        self._colours = LinearColorMapper(palette=_PALETTE, low=0, high=1)
        by_value = {"field": "value", "transform": self._colours}
        self.line = runs_figure(f"{name}-1d", "Direction 1")
        self.plane = runs_figure(f"{name}-2d", "Direction 1", "Direction 2")
        drawn = []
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
                    fill_color=colour if plot is self.line else by_value,
                    fill_alpha=0.55 if plot is self.line else 0.85,
                    **SELECTED,
                )
                for k, (_, marker, colour, size) in enumerate(_SETS)
            ]
            hover_runs(plot, dots)
            plot.x_range.renderers = plot.y_range.renderers = dots
            drawn.append(dots)
        legend = Legend(click_policy="hide", styles={"width": "78px"})  # Resizing repaints.
        for (label, *_), on_line, on_plane in zip(_SETS, *drawn, strict=True):
            legend.items.append(LegendItem(label=label, renderers=[on_line]))
            on_line.js_link("visible", on_plane, "visible")
        self.line.add_layout(legend)
        compact_legend(self.line, "top_left")
        self.line.line("along", "fit", source=self.curve, line_width=2.5, **INK)
        self.plane.multi_line("first", "second", source=self.contours, line_width=1.2, **INK)
        self._bar = ColorBar(color_mapper=self._colours, width=9, padding=4)
        self.plane.add_layout(self._bar, "right")

    def show(
        self,
        rows: Indices,
        labels: Sequence[str],
        values: Array,
        held_out: Mask,
        line: Shadow,
        plane: Shadow | None,
        output: str,
    ) -> None:
        """Draw these table rows. `labels` names every row of the table, and `output` the axis."""
        first, second = plane.coordinates.T if plane else np.full((2, len(rows)), np.nan)
        self.runs.write(
            rows,
            labels,
            value=values,
            held_out=held_out.astype(np.int8),
            along=line.coordinates[:, 0].astype(np.float32),
            first=first.astype(np.float32),
            second=second.astype(np.float32),
        )
        self._colours.update(low=values.min(), high=values.max())
        label_axes(self.line, y_label=output)
        if getattr(self._bar.title, "text", None) != output:
            self._bar.title = self.line.yaxis[0].axis_label.clone()
        along, fit = ([], []) if line.surface is None else (line.axes[0], line.surface)
        self.curve.data = {"along": along, "fit": fit}
        self.contours.data = _contours(plane, values)

    def clear(self) -> None:
        self.runs.clear()
        clear(self.curve, self.contours)


def _contours(plane: Shadow | None, values: Array) -> dict[str, list[Array | float]]:
    pieces = []
    if plane and plane.surface is not None and np.ptp(values):
        tracer = contour_generator(plane.axes[0], plane.axes[1], plane.surface)
        levels = np.linspace(values.min(), values.max(), 12)[1:-1]
        pieces = [(level, np.asarray(path)) for level in levels for path in tracer.lines(level)]
    return {
        "level": [level for level, _ in pieces],
        "first": [path[:, 0].copy() for _, path in pieces],
        "second": [path[:, 1].copy() for _, path in pieces],
    }
