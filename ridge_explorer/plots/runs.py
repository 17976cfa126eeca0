"""Runs as points that can be hovered over and selected."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.models import (
    BoxSelectTool,
    CustomJS,
    GlyphRenderer,
    HoverTool,
    TapTool,
)

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.plots.canvas import Figure, new_figure, on_key, short_ticks
from ridge_explorer.plots.sources import clear, empty_source

SELECTED = {"selection_line_color": "#d55e00", "selection_alpha": 1.0, "nonselection_alpha": 0.1}
# A click in a dense cloud would select every run under the pointer.
_KEEP_NEAREST = """
const {source, geometries: {sx, sy}} = cb_data, {frame} = cb_context.index.get_one(plot)
const distance = (i) => Math.hypot(
  frame.x_scale.compute(source.data[x][i]) - sx, frame.y_scale.compute(source.data[y][i]) - sy)
const hit = [...source.selected.indices].filter((i) => distance(i) < 8)
if (hit.length > 1 && hit.length == source.selected.indices.length)
  source.selected.indices = [hit.reduce((a, b) => distance(b) < distance(a) ? b : a)]
"""
_UNZOOM = "for (const range of [cb_obj.x_range, cb_obj.y_range]) range.reset()"
SELECTING = (
    "Drag to select runs. Or Tab to the plot: arrow keys move a box, with Shift they resize it, "
    "+ zooms to it and Esc resets."
)
# The box is kept in tenths of the frame: its lowest and highest on each axis.
_MOVE_BOX = """
const [axis, step] =
  {ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1]}[event.key] ?? []
const {glyph, data_source: source} = dots, ranges = [plot.x_range, plot.y_range]
const edges = () => this.box.map((ends, k) =>
  ends.map((end) => ranges[k].start + (ranges[k].end - ranges[k].start) * end / 10))
const close = this.onblur = () => { this.box = null; overlay.clear() }
if (step) {
  event.preventDefault()
  const [low, high] = (this.box ??= [[4, 6], [4, 6]])[axis]
  const moved = [event.shiftKey ? low : low + step, high + step]
  if (0 <= moved[0] && moved[0] < moved[1] && moved[1] <= 10) this.box[axis] = moved
  const [[left, right], [bottom, top]] = edges()
  const x = source.data[glyph.x.field], y = source.data[glyph.y.field]
  overlay.update({left, right, bottom, top})
  source.selected.indices = [...x.keys()].filter((i) =>
    left <= x[i] && x[i] <= right && bottom <= y[i] && y[i] <= top)
} else if (event.key == "+" && this.box) {
  edges().forEach(([start, end], k) => {
    ranges[k].have_updated_interactively = true
    ranges[k].setv({start, end})
  })
  close()
} else if (event.key == "Escape") {
  close()
  plot.reset.emit()
}
"""


class RunSource:
    """`source` has each run's table `row` (from 1), its name in `run`, and the given columns.

    Bokeh selects by position, so the selection is kept here as table rows, counted from 0.
    """

    def __init__(self, *columns: str, name: str | None = None) -> None:
        self.source = empty_source("row", "run", *columns, name=name)
        self._selected: Sequence[int] = ()
        self._positions: list[int] = []

    def write(self, rows: Indices, labels: Sequence[str], **columns: Array) -> None:
        """Show these table rows, sending only the columns that changed."""
        data = self.source.data
        wanted: dict[str, Any] = {"row": (rows + 1).astype(np.int32), **columns}
        changed = {k: v for k, v in wanted.items() if not np.array_equal(data[k], v, True)}
        names = [labels[row] for row in rows]
        if len(names) != len(data["run"]):
            self.source.data = wanted | {"run": names}
        elif changed := changed | ({} if names == data["run"] else {"run": names}):
            data.update(changed)
        self.select(self._selected)

    def clear(self) -> None:
        clear(self.source)
        self.select(self._selected)

    def select(self, rows: Sequence[int]) -> None:
        self._selected = rows
        self._positions = np.flatnonzero(np.isin(self.source.data["row"], np.add(rows, 1))).tolist()
        if self._positions != sorted(self.source.selected.indices):
            self.source.selected.indices = self._positions

    def on_select(self, callback: Callable[[tuple[int, ...]], None]) -> None:
        """Hear the rows that the user selects. Bokeh also reports `select`, sometimes late."""

        def changed(_: str, __: list[int], ___: list[int]) -> None:
            rows, positions = self.source.data["row"], sorted(self.source.selected.indices)
            if positions != self._positions:
                self._positions = positions
                callback(tuple(sorted(int(rows[k]) - 1 for k in positions if 0 <= k < len(rows))))

        self.source.selected.on_change("indices", changed)


def runs_figure(name: str, x_label: str = "", y_label: str = "", **options: Any) -> Figure:
    """A figure on which a drag selects runs and a click selects one."""
    tools = "box_select,tap,box_zoom,reset"
    plot = new_figure(name, x_label, y_label, tools=tools, active_drag="box_select", **options)
    plot.toolbar.tools[1].visible = False
    short_ticks(*plot.axis)
    plot.js_on_change("tags", CustomJS(code=_UNZOOM))
    return plot


def unzoom_if_new(plot: Figure, *shown: str | float) -> None:
    """Undo any zoom of a `runs_figure` when what it shows is no longer this. Selections stay."""
    plot.tags = list(shown)


def add_to_tools(plot: Figure, renderer: GlyphRenderer) -> None:
    """Let one more renderer of the same runs be hovered over and selected."""
    for tool in plot.tools:
        if isinstance(tool, BoxSelectTool | TapTool | HoverTool):
            tool.renderers = [*tool.renderers, renderer]


def hover_runs(plot: Figure, renderers: list[GlyphRenderer], column: str = "value") -> None:
    """Let these renderers' runs be hovered over, clicked, and selected from the keyboard."""
    tips = [("Run", "@run"), (column.capitalize(), f"@{column}{{%.4g}}")]
    formats = {f"@{column}": "printf"}
    hover = HoverTool(
        renderers=renderers, tooltips=tips, formatters=formats, limit=3, visible=False
    )
    plot.add_tools(hover)
    box, tap, *_ = plot.tools
    box.renderers = tap.renderers = renderers
    place = {"plot": plot, "x": renderers[0].glyph.x, "y": renderers[0].glyph.y}
    tap.callback = CustomJS(args=place, code=_KEEP_NEAREST)
    on_key(plot, SELECTING, _MOVE_BOX, plot=plot, dots=renderers[0], overlay=box.overlay)
