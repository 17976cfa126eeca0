"""Failed and pending runs on a pair of shadow plots."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.models import GlyphRenderer, HoverTool, Range1d

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import GREY, ORANGE, Figure
from ridge_explorer.plots.sources import empty_source, write_rows

FAILED = {"marker": "x", "size": 9, "line_color": "#d55e00", "line_width": 2}
MEANING = (
    "Crosses are failed runs and hollow diamonds are pending ones. They have no output, so with "
    "one direction they lie in the grey band under the other runs."
)
_PENDING = FAILED | {"marker": "diamond", "size": 13, "line_color": ORANGE, "fill_color": None}
_KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "failed": ("✕", FAILED),
    "pending": ("◇", _PENDING),
}
_BAND = 0.11
# A new text is first painted with no room made for it, and must then miss the canvas's edge.
_TITLE = {"align": "right", "text_font_size": "12px", "text_font_style": "normal", "standoff": 14}


class UnfinishedMarks:
    """With no output to draw them at, they lie in a band under the runs of `line`.

    Each figure's title counts them. Make these before the figures are shown: one that gains a tool
    or a range later loses its toolbar and legend until it is next laid out.
    """

    def __init__(self, name: str, line: Figure, plane: Figure) -> None:
        columns = "run", "along", "first", "second"
        self._sources = {kind: empty_source(*columns, name=f"{name}-{kind}") for kind in _KINDS}
        self._counts, self._titles = dict.fromkeys(_KINDS, 0), (line.title, plane.title)
        self._under = empty_source("value")
        line.extra_y_ranges = {"edge": Range1d(0, 1)}
        edge: dict[str, Any] = {"y_range_name": "edge"}

        band = line.hstrip(
            0, _BAND, source=self._under, color=GREY, alpha=0.15, level="underlay", **edge
        )
        room = line.hspan("value", source=self._under, line_color=None)
        line.y_range.renderers = [*line.y_range.renderers, room]
        self._renderers: list[GlyphRenderer] = [band, room]
        places: list[dict[str, Any]] = [
            edge | {"x": "along", "y": _BAND / 2},
            {"x": "first", "y": "second"},
        ]
        for plot, place in zip((line, plane), places, strict=True):
            plot.title.update(**_TITLE)
            marks = [
                plot.scatter(**place, source=self._sources[kind], name=kind, **look)
                for kind, (_, look) in _KINDS.items()
            ]
            tips = [("Run", "@run ($name)")]
            plot.add_tools(HoverTool(renderers=marks, tooltips=tips, limit=3, visible=False))
            for extent in [plot.x_range, plot.y_range][: 1 + (plot is plane)]:
                extent.renderers = [*extent.renderers, *marks]
            self._renderers += marks
        self.clear()

    def show(
        self, kind: str, names: Sequence[str], places: Array, count: int, values: Array
    ) -> None:
        """A row of `places` has the coordinate on `line`, then the two on `plane`.

        `values` are the outputs of the other runs.
        """
        source, (along, first, second) = self._sources[kind], places.T.copy()
        data = {"run": list(names), "along": along, "first": first, "second": second}
        if not all(np.array_equal(source.data[key], column) for key, column in data.items()):
            source.data = data
        self._counts[kind] = count
        text = "    ".join(f"{_KINDS[k][0]} {n:,} {k}" for k, n in self._counts.items() if n)
        for title in self._titles:
            title.text = text
        for renderer in self._renderers:
            renderer.visible = bool(text)
        under = [values.min() - 1.2 * _BAND * np.ptp(values)] if text and len(values) else []
        write_rows(self._under, np.array(under))

    def clear(self) -> None:
        for kind in _KINDS:
            self.show(kind, [], np.empty((0, 3)), 0, np.empty(0))
