"""What every figure has in common: colours, tools, and axis labels that stay plain text."""

import json
from typing import Any

import numpy as np
from bokeh.model import Model
from bokeh.models import (
    Axis,
    CustomAction,
    CustomJS,
    CustomJSTickFormatter,
    DataRange1d,
    FixedTicker,
    GlyphRenderer,
    Legend,
    LegendItem,
    PlainText,
    SaveTool,
)
from bokeh.plotting import figure

from ridge_explorer.plots.names import wrapped

type Figure = figure

ACTIVE, RANDOM = "#d62728", "#3b82d6"
BLUE, ORANGE, GREEN, PINK, GREY = "#2487c4", "#e69f00", "#009e73", "#cc79a7", "#8a8f98"
SERIES = (BLUE, ORANGE, GREEN, PINK)
MORE_SERIES = (*SERIES, "#d55e00", "#56b4e9")
DASHES = ("solid", "dashed", "dotted", "dashdot", (10, 3), (1, 2))
MARKERS = ("circle", "triangle", "square", "diamond")
INK = {"line_color": "#111111", "tags": ["ink"]}
"""Options for a glyph that is black on a light page and white on a dark one."""
_LEVEL_LETTERS, _UPRIGHT_LETTERS = 48, 16
"""How many fit under and beside a small plot on a projector."""

_TABLE_ICON = (
    "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'>"
    "<path d='M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14' fill='none' stroke='gray' "
    "stroke-width='1.8'/></svg>"
)
TICK = """
const rounded = Number(tick.toPrecision(digits)), size = Math.abs(rounded)
if (size < 1e-12 * Math.abs(ticks[1] - ticks[0])) return "0"
return (size && (size < 1e-4 || size >= 1e6) ? rounded.toExponential() : `${rounded}`)
  .replace(/^-/, "−")
"""
_SAVE_NUMBERS = """
const cell = (v) => typeof v != "string" ? (v == null || Number.isNaN(v) ? "" : String(v))
  : `"${(/^[=+\\-@\\t\\r]/.test(v) && isNaN(Number(v)) ? "'" + v : v).replaceAll('"', '""')}"`
const many = (v) => v != null && typeof v == "object"
const blocks = []
for (const source of new Set(plot.renderers.map((r) => r.data_source).filter(Boolean))) {
  const names = source.columns(), lines = [names.map(cell)]
  for (let i = 0; i < source.length; i++) {
    const row = names.map((name) => source.get_column(name)[i])
    const depth = Math.max(1, ...row.filter(many).map((v) => v.length))
    for (let k = 0; k < depth; k++) lines.push(row.map((v) => cell(many(v) ? v[k] : v)))
  }
  if (lines.length > 1) blocks.push(lines.join("\\n"))
}
const link = document.createElement("a")
link.href = URL.createObjectURL(new Blob([blocks.join("\\n\\n") + "\\n"], {type: "text/csv"}))
link.download = `${plot.name ?? "plot"}.csv`
link.click()
"""


def new_figure(name: str, x_label: str = "", y_label: str = "", **options: Any) -> Figure:
    """A figure that fills its container and can be saved as an image or as CSV."""
    plot = figure(name=name, **({"tools": "", "sizing_mode": "stretch_both"} | options))
    finish(plot)
    _label(plot.xaxis[0], x_label)
    _label(plot.yaxis[0], y_label)
    return plot


def finish(plot: Figure) -> None:
    """Give any Bokeh figure the product's toolbar, and keep its automatic ranges automatic."""
    numbers = CustomJS(args={"plot": plot}, code=_SAVE_NUMBERS)
    plot.add_tools(
        SaveTool(filename=plot.name, description="Save as an image"),
        CustomAction(icon=_TABLE_ICON, description="Save the numbers as CSV", callback=numbers),
    )
    plot.toolbar.logo = None
    for extent in (plot.x_range, plot.y_range):
        # Limits that the browser sent back would be fixed when the figure is next shown.
        extent.syncable = not isinstance(extent, DataRange1d)


def short_ticks(*axes: Axis, digits: int = 6) -> None:
    """Label ticks as 0.25 or 3e+12, for numbers in the user's units, which may be of any size."""
    for axis in axes:
        axis.formatter = CustomJSTickFormatter(code=TICK, args={"digits": digits})


def on_key(plot: Figure, description: str, script: str, /, **models: Model) -> None:
    """Let a figure take the focus. `script` sees the key's `event`, and `models` by their names."""
    find = "const find = (id) => Bokeh.documents.map((d) => d.get_model_by_id(id)).find(Boolean)\n"
    named = "".join(f"const {name} = find({json.dumps(m.id)})\n" for name, m in models.items())
    plot.html_attributes = {
        "tabindex": "0",
        "aria-label": description,
        "onkeydown": find + named + script,
    }


def label_axes(
    plot: Figure, x_label: str | None = None, y_label: str | None = None, *, tall: bool = False
) -> None:
    """A long label takes more lines, so that it fits the smallest plot that is or is not `tall`."""
    _label(plot.xaxis[0], wrapped(x_label or "", _LEVEL_LETTERS))
    _label(plot.yaxis[0], wrapped(y_label or "", _LEVEL_LETTERS if tall else _UPRIGHT_LETTERS))


def _label(axis: Axis, text: str) -> None:
    """Bokeh would typeset a bare string with `$$` in it as TeX."""
    if text and text != getattr(axis.axis_label, "text", None):
        axis.update(axis_label=PlainText(text=text), axis_label_text_font_size=label_size(text))


def label_size(text: str) -> str:
    return "11px" if "\n" in text else "13px"


def log_range(plot: Figure, start: float, end: float) -> None:
    """Set a logarithmic y axis's range, with ticks that Bokeh would leave out of a short one."""
    if not isinstance(plot.yaxis[0].ticker, FixedTicker):
        plot.yaxis.ticker = plot.ygrid.ticker = FixedTicker(ticks=[])
        short_ticks(plot.yaxis[0], digits=3)
    low, high = np.log10([start, end])
    decades = 10.0 ** np.arange(np.floor(low), np.ceil(high))
    for steps in ([1], [1, 2, 5], np.arange(1, 10), np.arange(1, 10, 0.2)):
        ticks = [tick for tick in np.outer(decades, steps).ravel().tolist() if start <= tick <= end]
        if len(ticks) >= 3:
            break
    plot.yaxis[0].ticker.ticks = ticks[:: 1 + len(ticks) // 7]
    plot.y_range.update(start=start, end=end)


def legend_above(plot: Figure, items: list[LegendItem]) -> Legend:
    """A legend of one or two low rows, where it covers no data and takes no drag."""
    legend = Legend(items=items, ncols=3, label_text_font_size="12px", label_height=12)
    legend.update(padding=0, margin=0, spacing=6, glyph_height=12)
    plot.add_layout(legend, "above")
    return legend


def set_ink(plot: Figure, dark: bool) -> None:
    """Recolour the glyphs that were drawn with `INK`."""
    for renderer in plot.renderers:
        if isinstance(renderer, GlyphRenderer) and "ink" in {*renderer.tags, *renderer.glyph.tags}:
            renderer.glyph.line_color = "#f2f2f2" if dark else INK["line_color"]
