"""The demo airfoil's outline for one design, and how a direction deforms it."""

import numpy as np
from bokeh.models import Range1d

from ridge_explorer.models.airfoil import BOUND, INPUTS, outline
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import BLUE, GREY, INK, ORANGE, new_figure
from ridge_explorer.plots.design.maps import CURRENT
from ridge_explorer.plots.sources import empty_source, write_rows


class ShapePlot:
    def __init__(self, name: str) -> None:
        ranges = {"x_range": Range1d(-0.02, 1.02), "y_range": Range1d(-0.1, 0.1)}
        plot = self.figure = new_figure(name, "Position along the chord", "Height", **ranges)
        self._design = empty_source("x", "y")
        self._deformed = empty_source("x", "forward", "back", name=f"{name}-deformed")
        x, y = outline(np.zeros(len(INPUTS)))
        plot.line("x", "y", source=self._design, line_width=2.5, line_color=CURRENT)
        plot.patch(x, y, fill_color=GREY, fill_alpha=0.2, line_width=0.6, level="underlay", **INK)
        plot.line("x", "forward", source=self._deformed, line_width=2, line_color=BLUE)
        plot.line(
            "x", "back", source=self._deformed, line_width=2, line_color=ORANGE, line_dash="dashed"
        )

    def show_design(self, design: Array) -> None:
        """`design` is in physical units."""
        write_rows(self._design, np.column_stack(outline(design)))
        write_rows(self._deformed, np.empty(0))

    def show_direction(self, direction: Array) -> None:
        """The baseline moved each way along a normalised direction, as far as the bounds allow."""
        step = BOUND * direction / np.abs(direction).max()
        write_rows(self._deformed, np.column_stack([*outline(step), outline(-step)[1]]))
        write_rows(self._design, np.empty(0))
