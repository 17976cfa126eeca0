"""Runs as points that can be hovered over and selected."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.models import (
    ColumnDataSource,
    CustomJS,
    GlyphRenderer,
    HoverTool,
    PrintfTickFormatter,
    TapTool,
)

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.plots.canvas import Figure, new_figure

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


def run_source(*columns: str, name: str | None = None) -> ColumnDataSource:
    """A source with each run's table `row` (from 1), its name in `run`, and these columns."""
    return ColumnDataSource({key: [] for key in ("row", "run", *columns)}, name=name)


def write_runs(
    source: ColumnDataSource, rows: Indices, labels: Sequence[str], **columns: Array
) -> None:
    """Fill a `run_source` for these table rows (from 0), sending only the columns that changed."""
    wanted: dict[str, Any] = {"row": (rows + 1).astype(np.int32), **columns}
    changed = {k: v for k, v in wanted.items() if not np.array_equal(source.data[k], v)}
    names = [labels[row] for row in rows]
    if len(names) != len(source.data["run"]):
        source.data = wanted | {"run": names}
    elif changed := changed | ({} if names == source.data["run"] else {"run": names}):
        source.data.update(changed)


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
