"""Runs as points that can be hovered over and selected."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.models import (
    CustomJS,
    GlyphRenderer,
    HoverTool,
    PrintfTickFormatter,
    TapTool,
)

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.plots.canvas import Figure, new_figure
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
        changed = {k: v for k, v in wanted.items() if not np.array_equal(data[k], v)}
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
    plot.axis.formatter = PrintfTickFormatter(format="%.6g")
    return plot


def hover_runs(plot: Figure, renderers: list[GlyphRenderer], column: str = "value") -> None:
    tips = [("Run", "@run"), (column.capitalize(), f"@{column}{{%.4g}}")]
    formats = {f"@{column}": "printf"}
    hover = HoverTool(
        renderers=renderers, tooltips=tips, formatters=formats, limit=3, visible=False
    )
    plot.add_tools(hover)
    for tool in plot.toolbar.tools[:2]:
        tool.renderers = renderers
    place = {"plot": plot, "x": renderers[0].glyph.x, "y": renderers[0].glyph.y}
    plot.select_one(TapTool).callback = CustomJS(args=place, code=_KEEP_NEAREST)
