"""Lines, dots and filled contours whose numbers are replaced in place."""

from typing import Any

import numpy as np
from bokeh.models import ColorBar, LinearColorMapper
from bokeh.palettes import viridis
from numpy.typing import ArrayLike

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import Figure
from ridge_explorer.plots.sources import empty_source


class Trace:
    """One series. `line` and `dots` each add a way of drawing it, and can be chained."""

    def __init__(self, plot: Figure, label: str = "", name: str | None = None) -> None:
        self._plot = plot
        self._source = empty_source("x", "y", name=name)
        self._shared = {"source": self._source} | ({"legend_label": label} if label else {})

    def line(self, **style: Any) -> Trace:
        self._plot.line("x", "y", **self._shared, **({"line_width": 2} | style))
        return self

    def dots(self, **style: Any) -> Trace:
        self._plot.scatter("x", "y", **self._shared, **({"size": 8} | style))
        return self

    def set(self, x: ArrayLike = (), y: ArrayLike = ()) -> None:
        self._source.data = {"x": np.asarray(x, float), "y": np.asarray(y, float)}


class Field:
    """A function on a rectangle, in bands of colour whose edges are its contours."""

    def __init__(self, plot: Figure, x: tuple[float, float], y: tuple[float, float]) -> None:
        self._source = empty_source("value")
        self._colours = LinearColorMapper(palette=viridis(16), low=0, high=1)
        place = {"x": x[0], "y": y[0], "dw": x[1] - x[0], "dh": y[1] - y[0]}
        plot.image("value", source=self._source, color_mapper=self._colours, **place)
        plot.add_layout(ColorBar(color_mapper=self._colours, width=9, padding=4), "right")

    def set(self, values: Array) -> None:
        """`values` has y along its rows and x along its columns."""
        self._source.data = {"value": [values.astype(np.float32)]}
        self._colours.update(low=values.min(), high=values.max())


def legend_above(plot: Figure) -> None:
    """Put the legend in one row over the frame, where it hides nothing."""
    legend = plot.legend[0]
    legend.update(orientation="horizontal", location="top_left", border_line_color=None)
    legend.update(padding=0, margin=2, spacing=8, label_standoff=3)
    plot.center.remove(legend)
    plot.add_layout(legend, "above")
