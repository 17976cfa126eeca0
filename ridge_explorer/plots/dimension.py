"""Is there a ridge? Held-out R² against the number of directions."""

import numpy as np
from bokeh.models import HoverTool, Label, NumeralTickFormatter, Range1d, Span

from ridge_explorer.plots.canvas import BLUE, GREEN, GREY, new_figure
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.surrogate.verdict import Validation


class DimensionPlot:
    """The divider stands on the chosen n. An R² below zero is drawn hollow, at zero."""

    def __init__(self, name: str = "dimension") -> None:
        plot = self.figure = new_figure(
            name, "Directions n", "Held-out R²", x_range=Range1d(), y_range=Range1d(-0.05, 1.08)
        )
        plot.xaxis.ticker.update(min_interval=1, num_minor_ticks=0, desired_num_ticks=10)
        plot.yaxis.formatter = NumeralTickFormatter(format="0%")
        self.source = empty_source("n", "r2", "height", "solid")
        self._ring = empty_source("suggested", "height")
        plot.line("n", "height", source=self.source, color=BLUE, line_width=2)
        dots = plot.scatter(
            "n", "height", source=self.source, color=BLUE, size=8, fill_alpha="solid"
        )
        ring = {"size": 18, "fill_color": None, "line_color": GREEN, "line_width": 2.5}
        plot.scatter("suggested", "height", source=self._ring, **ring)
        tips = [("Directions", "@n"), ("Held-out R²", "@r2{0.00%}")]
        plot.add_tools(HoverTool(renderers=[dots], tooltips=tips, visible=False))
        text = {"x": 0, "y": 0, "text": "", "text_font_size": "12px"}
        self._suggested = Label(**text, text_color=GREEN, text_font_style="bold")
        self._limit = Span(dimension="width", line_color=GREY, line_dash="dashed", visible=False)
        self._limit_name = Label(**text, text_color=GREY, text_align="right", x_offset=-3)
        for annotation in (self._suggested, self._limit, self._limit_name):
            plot.add_layout(annotation)
        self.divider = Divider(plot, "Held-out R² by directions. Arrow keys change n.")

    def show(self, validation: Validation, label: str) -> str:
        """Draw the curve, and say whether an output called `label` has a ridge."""
        curve, n = validation.r2_by_dimension, validation.suggested_dimension
        heights, end = curve.clip(0, 1), len(curve) + 0.5
        self.source.data = {
            "n": np.arange(1, len(curve) + 1),
            "r2": curve,
            "height": heights,
            "solid": (curve >= 0).astype(float),
        }
        self.figure.x_range.update(start=0.5, end=end)
        self._ring.data = {"suggested": [n], "height": [heights[n - 1]]}
        leftwards, high = n > 0.65 * end, heights[n - 1] > 0.2
        self._suggested.update(x=n, y=heights[n - 1], text=f"suggested n = {n}")
        self._suggested.update(x_offset=-6 if leftwards else 6, y_offset=-24 if high else 12)
        self._suggested.text_align = "right" if leftwards else "left"
        limit = validation.noise_r2 if validation.noise else None
        self._limit.update(location=limit or 0.0, visible=limit is not None)
        self._limit_name.update(x=end, y=limit or 0.0, y_offset=-16 if (limit or 0) > 0.9 else 5)
        self._limit_name.text = "" if limit is None else "limit set by noise"
        return validation.ridge_sentence(label)

    def mark(self, validation: Validation, dimension: int) -> None:
        self.divider.place(dimension, 1, len(validation.r2_by_dimension))

    def clear(self) -> None:
        clear(self.source, self._ring)
        self._suggested.text, self._limit_name.text, self._limit.visible = "", "", False
        self.divider.place(None, 1, 1)
