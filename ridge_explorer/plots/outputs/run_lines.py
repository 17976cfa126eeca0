"""Each run as a line: its curve, or its values on parallel axes. A box selects those it crosses."""

from collections.abc import Callable, Sequence

import numpy as np
from bokeh.events import SelectionGeometry, Tap
from bokeh.models import BoxSelectTool, ColumnDataSource, FixedTicker, Range1d

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.polylines import crossing, heights_at, joined
from ridge_explorer.plots.canvas import BLUE, GREY, label_axes, new_figure, short_ticks
from ridge_explorer.plots.names import name_columns, wrapped
from ridge_explorer.plots.runs import SELECTED
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.sensitivity.along import spaced

_MOST_LINES, _MOST_POINTS, _MOST_POSITIONS, _NEAR = 200, 40_000, 500, 0.04


class RunLines:
    """Of many runs an even sample is drawn, but a selection is made among them all."""

    def __init__(self, name: str) -> None:
        plot = self.figure = new_figure(name)
        self._all = empty_source("x", "y", name=f"{name}-all")
        self._chosen = empty_source("x", "y", name=f"{name}-selected")
        self._lines = plot.line("x", "y", source=self._all, color=BLUE, width=0.6, alpha=0.55)
        colour = SELECTED["selection_line_color"]
        self._marked = plot.line("x", "y", source=self._chosen, color=colour, level="overlay")
        plot.x_range.renderers = plot.y_range.renderers = [self._lines]
        plot.add_tools(box := BoxSelectTool(renderers=[]))
        plot.toolbar.active_drag = box
        self._rows, self._selected = np.arange(0), np.arange(0)
        self._positions, self._heights = np.zeros(1), np.zeros((0, 1))

    def draw(self, rows: Indices, positions: Array, heights: Array) -> str:
        """`heights` has a line for each of these table rows. Says how many of them are drawn."""
        self._rows, self._positions, self._heights = rows, positions, heights
        count = self._write(self._all, np.arange(len(rows)))
        self.select(self._selected.tolist())
        return f"{len(rows):,} runs" if count == len(rows) else f"{count} of {len(rows):,} runs"

    def clear(self) -> None:
        self._rows, self._heights = self._rows[:0], self._heights[:0]
        clear(self._all, self._chosen)

    def select(self, rows: Sequence[int]) -> None:
        self._selected = np.array(rows, dtype=np.intp)
        count = self._write(self._chosen, np.flatnonzero(np.isin(self._rows, self._selected)))
        self._lines.glyph.line_alpha = 0.3 if count else 0.55
        self._marked.glyph.line_width = 2.5 if count < 4 else 1.0 if count < 40 else 0.5

    def on_select(self, callback: Callable[[tuple[int, ...]], None]) -> None:
        """Hear the table rows that a box crosses, or the one nearest to a click."""

        def boxed(event: SelectionGeometry) -> None:
            edges = [event.geometry.get(key) for key in ("x0", "x1", "y0", "y1")]
            if event.final and all(isinstance(edge, int | float) for edge in edges):
                hit = crossing(self._positions, self._heights, *np.reshape(edges, (2, 2)))
                callback(tuple(self._rows[hit].tolist()))

        def tapped(event: Tap) -> None:
            if len(self._rows) and event.x is not None and event.y is not None:
                gaps = np.abs(heights_at(self._positions, self._heights, event.x) - event.y)
                nearest = int(np.nan_to_num(gaps, nan=np.inf).argmin())
                span = np.nanmax(self._heights) - np.nanmin(self._heights)
                callback((int(self._rows[nearest]),) if gaps[nearest] <= _NEAR * span else ())

        self.figure.on_event(SelectionGeometry, boxed)
        self.figure.on_event(Tap, tapped)

    def _write(self, source: ColumnDataSource, lines: Indices) -> int:
        places = spaced(len(self._positions), _MOST_POSITIONS)
        lines = lines[spaced(len(lines), min(_MOST_LINES, _MOST_POINTS // len(places)))]
        x, y = joined(self._positions[places], self._heights[np.ix_(lines, places)])
        if len(x) or len(source.data["x"]):
            source.data = {"x": x, "y": y}
        return len(lines)


class RunCurves(RunLines):
    def __init__(self, name: str = "run-curves") -> None:
        super().__init__(name)
        short_ticks(*self.figure.axis)

    def show(self, rows: Indices, positions: Array, curves: Array, axis: str, label: str) -> str:
        label_axes(self.figure, axis, label)
        return f"The curves of {self.draw(rows, positions, curves)}."


class ParallelAxes(RunLines):
    """Each axis runs from its column's least value to its greatest, which are written beside it."""

    def __init__(self, name: str = "parallel") -> None:
        super().__init__(name)
        plot = self.figure
        plot.x_range, plot.y_range = Range1d(), Range1d(-0.16, 1.16)
        plot.yaxis.visible = plot.grid.visible = False
        plot.xaxis.update(ticker=FixedTicker(ticks=[]), axis_line_color=None, major_tick_out=0)
        self._axes = empty_source("x", "least", "most", "width", name=f"{name}-axes")
        plot.segment("x", 0, "x", 1, source=self._axes, color=GREY, width="width")
        text = {"source": self._axes, "color": GREY, "align": "center", "font_size": "11px"}
        plot.text("x", 0, "least", y_offset=3, baseline="top", **text)
        plot.text("x", 1, "most", y_offset=-3, baseline="bottom", **text)

    def show(
        self,
        rows: Indices,
        names: Sequence[str],
        heights: Array,
        ends: Sequence[tuple[str, str]],
        n_inputs: int,
    ) -> str:
        """`heights` are from 0 to 1. The first `n_inputs` axes are thin, and the outputs' thick."""
        x = np.arange(len(names))
        least, most = ([wrapped(text, 14, 1) for text in side] for side in zip(*ends, strict=True))
        width = np.where(x < n_inputs, 1, 3)
        self._axes.data = {"x": x, "least": least, "most": most, "width": width}
        self.figure.x_range.update(start=-0.5, end=len(names) - 0.5)
        name_columns(self.figure.xaxis[0], names, x.tolist(), 165)
        return f"A line for each of {self.draw(rows, x.astype(float), heights)}."
