"""Several outputs on their shared directions: how much those explain, and the design map."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import CustomJSTransform, NumeralTickFormatter, Range1d
from contourpy import contour_generator

from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.plots.canvas import GREEN, GREY, INK, MORE_SERIES, new_figure
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.outputs.curve import NamedLines
from ridge_explorer.plots.runs import SELECTED, RunSource, hover_runs, runs_figure, unzoom_if_new
from ridge_explorer.plots.sources import clear, empty_source, write_rows
from ridge_explorer.plots.spectrum import percent

MOST_DRAWN = len(MORE_SERIES)
_GAP = np.full((1, 2), np.nan)
_SMALLEST_MAP = 380, 260
"""The pixels that the runs take on a projector."""
_Label = tuple[float, float, str, str]


class ExplainedPlot:
    def __init__(self, name: str = "explained") -> None:
        ranges = {"x_range": Range1d(), "y_range": Range1d(-0.02, 1.04)}
        plot = self.figure = new_figure(name, "Directions n", "Explained", **ranges)
        self._lines = NamedLines(plot, name, MOST_DRAWN)
        self._lines.hover(plot, "Explained", "0.0%")
        plot.xaxis.ticker.update(min_interval=1, num_minor_ticks=0, desired_num_ticks=10)
        plot.yaxis.formatter = NumeralTickFormatter(format="0%")
        self.divider = Divider(plot, "Variance explained by directions. Arrow keys change n.")

    def show(self, explained: Array, names: Sequence[str]) -> None:
        """Of many outputs, those that one direction explains least are drawn."""
        n = np.arange(1, explained.shape[1] + 1)
        drawn = np.sort(np.argsort(explained[:, 0], kind="stable")[:MOST_DRAWN])
        self._lines.show([(names[k], n, explained[k]) for k in drawn])
        self.figure.x_range.update(start=0.7, end=len(n) + 0.3)

    def mark(self, explained: Array, names: Sequence[str], dimension: int) -> str:
        self.divider.place(dimension, 1, explained.shape[1])
        n = min(dimension, explained.shape[1])
        shares = explained[:, n - 1]
        order = np.sort(np.argsort(shares, kind="stable")[:MOST_DRAWN])
        parts = [f"{percent(shares[k])} of {names[k]}" for k in order]
        parts += ["more of each other output"] * (len(names) > len(order))
        explain = "1 shared direction explains" if n == 1 else f"{n} shared directions explain"
        ends = " The curves end there." * (n < dimension)
        return f"{explain} {', '.join(parts[:-1])} and {parts[-1]}.{ends}"

    def clear(self) -> None:
        self._lines.show([])
        self.divider.place(None, 1, 1)


class MapPlot:
    """Each output's contours, the feasible region, and the runs: circles meet the constraints."""

    def __init__(self, name: str = "design-map") -> None:
        plot = self.figure = runs_figure(name, "Shared direction 1", "Shared direction 2")
        self.runs = RunSource("first", "second", "meets", "value", name=f"{name}-runs")
        self._region = empty_source("xs", "ys", name=f"{name}-feasible")
        self._labels = empty_source("x", "y", "text", "colour")
        shade = {"fill_color": GREEN, "fill_alpha": 0.2, "line_color": None}
        plot.multi_polygons("xs", "ys", source=self._region, **shade)
        self._edge = empty_source("x", "y")
        shape = CustomJSTransform(v_func='return Array.from(xs, (meets) => meets ? "circle" : "x")')
        look = {
            "marker": {"field": "meets", "transform": shape},
            "size": 4,
            "color": GREY,
            "alpha": 0.45,
        }
        dots = plot.scatter("first", "second", source=self.runs.source, **look, **SELECTED)
        hover_runs(plot, [dots])
        plot.line("x", "y", source=self._edge, line_width=3, **INK)
        self._lines = NamedLines(plot, name, MOST_DRAWN, width=1.8, room=66)
        text = {"color": "black", "font_size": "11px", "anchor": "center"}
        paper = {"background_fill_color": "colour", "padding": (2, 1), "border_radius": 3}
        plot.text("x", "y", "text", source=self._labels, **text, **paper)

    def show_runs(
        self, rows: Indices, labels: Sequence[str], places: Array, meets: Mask, values: Array
    ) -> None:
        first, second = places.T.astype(np.float32)
        self.runs.write(
            rows, labels, first=first, second=second, meets=meets.astype(np.int8), value=values
        )

    def show(
        self, axes: Array, surfaces: Array, names: Sequence[str], margin: Array | None
    ) -> None:
        """`margin` is at least zero in the feasible region, and NaN where there are no runs."""
        lines, labels, extent = [], list[_Label](), np.ptp(axes, axis=1)
        for k, (name, surface) in enumerate(zip(names[:MOST_DRAWN], surfaces, strict=False)):
            tracer, paths = (
                contour_generator(axes[0], axes[1], np.ma.masked_invalid(surface)),
                [_GAP],
            )
            for level in _levels(surface[np.isfinite(surface)], 7 if len(names) < 3 else 4):
                if found := [np.asarray(path) for path in tracer.lines(level)]:
                    along, text = (k + 1) / (min(len(names), MOST_DRAWN) + 1), f"{level:.10g}"
                    free = _free_places(max(found, key=len), along, text, labels, extent)
                    labels += [(x, y, text, MORE_SERIES[k]) for x, y in free[:1]]
                    paths += [part for path in found for part in (path, _GAP)]
            across, up = np.vstack(paths).T.copy()
            lines.append((name, across, up))
        self._lines.show(lines)
        unzoom_if_new(self.figure, *names, float(axes[0, 0]))
        self._labels.data = {
            key: [row[k] for row in labels] for k, key in enumerate(self._labels.data)
        }
        self._shade(axes, margin)

    def clear(self) -> None:
        self.runs.clear()
        self._lines.show([])
        clear(self._labels)
        self._shade(np.empty(0), None)

    def _shade(self, axes: Array, margin: Array | None) -> None:
        """Always one row, since Bokeh can fail on a ragged glyph whose rows become fewer."""
        polygons, edge = list[list[Array]](), [_GAP]
        if margin is not None:
            tracer = contour_generator(
                axes[0], axes[1], np.ma.masked_invalid(margin), fill_type="OuterOffset"
            )
            filled = zip(*tracer.filled(-1e-12, np.inf), strict=True)
            polygons = [np.split(np.asarray(points), offsets[1:-1]) for points, offsets in filled]
            edge += [part for path in tracer.lines(0) for part in (np.asarray(path), _GAP)]
        write_rows(self._edge, np.vstack(edge))
        xs, ys = ([[[ring[:, k].copy() for ring in rings] for rings in polygons]] for k in (0, 1))
        self._region.data = {"xs": xs, "ys": ys}


def _free_places(
    path: Array, along: float, text: str, labels: Sequence[_Label], extent: Array
) -> Array:
    """The points of a contour where `text` would touch no label, from `along` its length outwards.

    `extent` is the map's width and height in its own units.
    """
    path = path[np.argsort(np.abs(np.linspace(0, 1, len(path)) - along), kind="stable")]
    for x, y, other, _ in labels:
        pixels = np.abs(path - (x, y)) / extent * _SMALLEST_MAP
        path = path[(pixels > (3.5 * len(text + other) + 8, 18)).any(axis=1)]
    return path


def _levels(values: Array, count: int) -> Array:
    """About `count` round numbers within the middle of `values`."""
    low, high = np.quantile(values, [0.02, 0.98]) if len(values) else (0.0, 0.0)
    if not high - low > 1e-12 * max(abs(low), abs(high)):
        return np.empty(0)
    steps = 10 ** np.floor(np.log10((high - low) / count)) * np.array([1, 2, 5, 10])
    step = steps[np.abs(np.log(steps * count / (high - low))).argmin()]
    return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0
