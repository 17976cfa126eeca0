"""A histogram, and the cost of freezing."""

import numpy as np
from bokeh.models import LegendItem, NoOverlap, NumeralTickFormatter

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import (
    BLUE,
    INK,
    ORANGE,
    label_axes,
    legend_above,
    new_figure,
    short_ticks,
)
from ridge_explorer.plots.design.maps import star
from ridge_explorer.plots.sources import clear, empty_source, write_rows


class HistogramPlot:
    def __init__(self, name: str = "histogram") -> None:
        plot = self.figure = new_figure(name, y_label="Share")
        short_ticks(plot.xaxis[0])
        plot.xaxis.major_label_policy = NoOverlap(min_distance=8)
        plot.yaxis.formatter, plot.y_range.start = NumeralTickFormatter(format="0.[0]%"), 0
        self._within, self._beyond = (empty_source("left", "right", "share") for _ in range(2))
        self._runs, self._limit = empty_source("value", "share"), empty_source("limit")
        bars = {"left": "left", "right": "right", "top": "share", "bottom": 0, "line_color": None}
        named = {
            "surrogate with error": plot.quad(**bars, source=self._within, fill_color=BLUE),
            "past the limit": plot.quad(
                **bars, source=self._beyond, fill_color=ORANGE, hatch_pattern="/"
            ),
            "runs": plot.line("value", "share", source=self._runs, line_width=1.5, **INK),
        }
        plot.vspan("limit", source=self._limit, line_dash="dashed", line_width=2, **INK)
        legend_above(plot, [LegendItem(label=name, renderers=[r]) for name, r in named.items()])

    def show(
        self, draws: Array, runs: Array | None, past: tuple[float, bool] | None, label: str
    ) -> None:
        """`past` is a limit, and whether the draws above it or those below are marked."""
        limit, above = past or (np.inf, True)
        low, high = np.quantile(draws, [0.0005, 0.9995])
        pad = 0.02 * (high - low) + 1e-9 * abs(high) or 1.0
        edges = np.linspace(low - pad, high + pad, 49)
        shares = np.histogram(draws, edges)[0] / len(draws)
        cut = np.clip(limit, edges[:-1], edges[1:])
        under, over = np.c_[edges[:-1], cut, shares], np.c_[cut, edges[1:], shares]
        write_rows(self._within, under if above else over)
        write_rows(self._beyond, over if above else under)
        self.figure.legend.visible = runs is not None
        if runs is not None:
            merged = 1 if len(runs) >= 1000 else 4
            counts = np.histogram(runs, edges[::merged])[0] / (len(runs) * merged)
            write_rows(self._runs, np.c_[edges[::merged].repeat(2)[1:-1], counts.repeat(2)])
        write_rows(self._limit, np.array([limit] if past else []))
        label_axes(self.figure, label)

    def clear(self) -> None:
        clear(self._within, self._beyond, self._runs, self._limit)


class FreezingPlot:
    def __init__(self, name: str = "freezing") -> None:
        plot = self.figure = new_figure(name, "Inputs frozen, least important first")
        short_ticks(plot.yaxis[0])
        plot.y_range.start, plot.xaxis.ticker.min_interval = 0, 1
        self._curve, self._chosen = (empty_source("frozen", "error") for _ in range(2))
        plot.line("frozen", "error", source=self._curve, line_width=2, color=BLUE)
        plot.scatter("frozen", "error", source=self._curve, size=6, color=BLUE)
        star(plot, "frozen", "error", self._chosen)

    def show(self, curve: Array, chosen: Array, label: str) -> None:
        write_rows(self._curve, curve)
        write_rows(self._chosen, chosen)
        label_axes(self.figure, y_label=f"Held-out error in {label}", tall=True)
