"""Figures 4 to 6 of the paper. The 16 subfigures share one canvas, which draws far faster."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, product

import numpy as np
from bokeh.models import Axis, ColumnDataSource, FixedTicker, HoverTool

from ridge_explorer.experiments.starts import DEGREES, DIMENSIONS, Cell, ErrorCell
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import GREY, ORANGE, label_axes, new_figure
from ridge_explorer.plots.curves import START_STYLES
from ridge_explorer.plots.lessons.traces import legend_above

_ORDERS = list(product(DIMENSIONS, DEGREES))
_MARGIN = 0.07


@dataclass(frozen=True, eq=False)
class _Curve:
    dimension: int
    degree: int
    kind: str
    x: Array
    y: Array


class StartGridPlot:
    """The cell of a degree and an n is the unit square centred on (degree, −n)."""

    def __init__(self, name: str) -> None:
        plot = self.figure = new_figure(name, x_range=(1.5, 5.5), y_range=(-4.5, -0.5))
        plot.grid.visible = False
        plot.xaxis.ticker, plot.yaxis.ticker = FixedTicker(), FixedTicker()
        plot.stylesheets = [".bk-Canvas { cursor: pointer; }"]
        places = {"x": [p for _, p in _ORDERS], "y": [-n for n, _ in _ORDERS]}
        look = {"color": GREY, "alpha": 0.1, "hover_color": ORANGE, "hover_alpha": 0.25}
        frames = plot.rect(**places, width=0.96, height=0.94, **look)
        plot.add_tools(HoverTool(renderers=[frames], tooltips=None, visible=False))
        self._sources = {}
        for kind, style in START_STYLES.items():
            source = self._sources[kind] = ColumnDataSource(_columns([]), name=f"{name}-{kind}")
            plot.multi_line("across", "up", source=source, legend_label=kind, **style)
        corners = {"x": np.add(places["x"], 0.46), "y": np.add(places["y"], 0.44)}
        self._titles = ColumnDataSource(corners | {"title": [""] * len(_ORDERS)})
        text = {"text_align": "right", "text_baseline": "top", "text_font_size": "12px"}
        plot.text(
            "x", "y", "title", source=self._titles, text_color=GREY, text_font_style="bold", **text
        )
        legend_above(plot)

    def name_cells(self, possible: Sequence[tuple[int, int]]) -> None:
        self._titles.data["title"] = [
            f"n = {n}, degree {p}" + ("" if (n, p) in possible else ": left out")
            for n, p in _ORDERS
        ]

    def show_residuals(self, cells: Sequence[Cell]) -> None:
        label_axes(self.figure, "Iteration", "Sum of squared residuals (log scale)", tall=True)
        curves = [
            _Curve(
                cell.dimension, cell.degree, kind, np.arange(len(residuals), dtype=float), residuals
            )
            for cell in cells
            for kind, residuals in zip(cell.kinds, cell.residuals, strict=True)
        ]
        self._draw(curves, _Scale(0, 20, log=False), [0, 5, 10, 15, 20])

    def show_errors(self, cells: Sequence[ErrorCell], sizes: Sequence[int]) -> None:
        label_axes(self.figure, "Training runs", "Mean relative test error (log scale)", tall=True)
        curves = []
        for order, group in groupby(sorted(cells, key=_order), key=_order):
            same = list(group)
            runs = np.array([cell.n_runs for cell in same], dtype=float)
            for kind in same[0].errors:
                curves.append(_Curve(*order, kind, runs, np.array([c.errors[kind] for c in same])))
        self._draw(curves, _Scale(max(1, sizes[0]), max(2, sizes[-1]), log=True), sizes[:4])

    def _draw(self, curves: list[_Curve], across: _Scale, ticks: Sequence[int]) -> None:
        top = max((curve.y.max() for curve in curves), default=0) or 1.0
        least = max(min((curve.y.min() for curve in curves), default=0), top * 1e-18)
        up = _Scale(min(least, top / 2), top * (top / least) ** 0.15, log=True)
        for kind, source in self._sources.items():
            chosen = [curve for curve in curves if curve.kind == kind]
            source.data = _columns(chosen) | {
                "across": [_dash(curve.degree + across(curve.x), 0.02) for curve in chosen],
                "up": [_dash(up(curve.y) - curve.dimension, 0) for curve in chosen],
            }
        levels = [float(f"{y:.2g}") for y in np.geomspace(up.low, up.high, 7)[1::2] if curves]
        _tick(self.figure.xaxis[0], {p + across(x): f"{x:,}" for p in DEGREES for x in ticks})
        _tick(self.figure.yaxis[0], {up(y) - n: f"{y:g}" for n in DIMENSIONS for y in levels})


def cell_at(x: float, y: float) -> tuple[int, int]:
    """The (dimension, degree) under a point of the plot."""
    return round(-y), round(x)


@dataclass(frozen=True)
class _Scale:
    """From values to offsets from a cell's centre."""

    low: float
    high: float
    log: bool

    def __call__(self, values: Array | float) -> Array:
        ends, values = np.array([self.low, self.high]), np.maximum(values, self.low)
        if self.log:
            ends, values = np.log(ends), np.log(values)
        return np.interp(values, ends, [_MARGIN - 0.5, 0.5 - _MARGIN])


def _order(cell: ErrorCell) -> tuple[int, int]:
    return cell.dimension, cell.degree


def _dash(places: Array, half_width: float) -> Array:
    """A lone point becomes a short line, which can be seen."""
    return places if len(places) > 1 else places + np.array([-half_width, half_width])


def _columns(curves: list[_Curve]) -> dict[str, list]:
    """The real numbers, for the saved CSV, and empty columns for where they are drawn."""
    real = {key: [getattr(c, key) for c in curves] for key in ("dimension", "degree", "x", "y")}
    return real | {"across": [], "up": []}


def _tick(axis: Axis, labels: dict) -> None:
    places = {round(float(place), 6): text for place, text in labels.items()}
    axis.ticker.ticks, axis.major_label_overrides = list(places), places
