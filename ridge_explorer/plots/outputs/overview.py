"""Every input's total Sobol index for every output, with each output's trust."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import (
    ColorBar,
    FixedTicker,
    HoverTool,
    LinearAxis,
    LinearColorMapper,
    NumeralTickFormatter,
    Range1d,
)
from bokeh.palettes import Blues256

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import new_figure
from ridge_explorer.plots.names import name_columns, name_ticks, short_names
from ridge_explorer.plots.sources import empty_source
from ridge_explorer.sensitivity.result import NEGLIGIBLE

MOST_INPUTS, _MOST_WRITTEN = 100, 30
_SIGNS = {"good": "● good", "rough": "◐ rough", "poor": "⚠ poor"}


class OverviewPlot:
    """Outputs run downwards. A row that is not known yet is blank, and a poor one is pale."""

    def __init__(self, name: str = "overview") -> None:
        ranges = {"x_range": Range1d(), "y_range": Range1d()}
        plot = self.figure = new_figure(name, x_axis_location="above", **ranges)
        columns = "x", "y", "input", "output", "total", "alpha", "text", "ink"
        self.source = empty_source(*columns)
        colours = LinearColorMapper(palette=Blues256[::-1], low=0, high=1)
        fill = {"fill_color": {"field": "total", "transform": colours}, "fill_alpha": "alpha"}
        cells = plot.rect("x", "y", 0.96, 0.92, source=self.source, line_color=None, **fill)
        text = {"anchor": "center", "font_size": "12px", "color": "ink"}
        plot.text("x", "y", "text", source=self.source, **text)
        tips = [("Output", "@output"), ("Input", "@input"), ("Total index", "@total{0.0%}")]
        plot.add_tools(HoverTool(renderers=[cells], tooltips=tips, visible=False))
        plot.add_layout(LinearAxis(), "right")
        for axis in plot.axis:
            axis.update(ticker=FixedTicker(ticks=[]), axis_line_color=None, major_tick_out=0)
        shares = NumeralTickFormatter(format="0%")
        plot.add_layout(ColorBar(color_mapper=colours, formatter=shares, width=9), "right")
        plot.grid.visible = False
        plot.stylesheets = [".bk-Canvas { cursor: pointer; }"]
        self._colours = colours

    def show(
        self, inputs: Sequence[str], outputs: Sequence[str], totals: Array, trusts: Sequence[str]
    ) -> None:
        """`totals` is (outputs, inputs). Of very many inputs, those that matter most are drawn."""
        known = np.nan_to_num(totals)
        drawn = np.sort(np.argsort(-known.max(axis=0), kind="stable")[:MOST_INPUTS])
        y, x = np.nonzero(np.isfinite(totals[:, drawn]))
        values, poor = totals[y, drawn[x]], np.array(trusts)[y] == "poor"
        top = self._colours.high = max(0.1, np.ceil(10 * values.max(initial=0)) / 10)
        written = len(drawn) <= _MOST_WRITTEN
        self.source.data = {
            "x": x,
            "y": y,
            "input": [inputs[k] for k in drawn[x]],
            "output": [outputs[k] for k in y.tolist()],
            "total": values,
            "alpha": np.where(poor, 0.3, 1.0),
            "text": [f"{v:.0%}" if written and v >= NEGLIGIBLE else "" for v in values],
            "ink": np.where(poor, "#888", np.where(values > 0.6 * top, "#fff", "#111")).tolist(),
        }
        plot = self.figure
        plot.x_range.update(start=-0.5, end=len(drawn) - 0.5)
        plot.y_range.update(start=len(outputs) - 0.5, end=-0.5)
        plot.xaxis.major_label_text_font_size = "12px" if len(drawn) <= 70 else "10px"
        names = short_names(outputs, range(len(outputs)), 36)
        name_columns(plot.xaxis[0], inputs, drawn.tolist(), 150 - max(map(len, names), default=0))
        name_ticks(plot.yaxis[0], names)
        name_ticks(plot.yaxis[1], [_SIGNS.get(trust, trust) for trust in trusts])
