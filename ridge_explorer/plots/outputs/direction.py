"""The runs along one direction, with a line that is dragged to move a design along it."""

from collections.abc import Sequence

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.plots.canvas import BLUE, label_axes, new_figure, short_ticks
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.runs import SELECTED, RunSource
from ridge_explorer.ridge.shadow import thin

STEPS = 200


class DirectionPlot:
    """The divider's value counts `STEPS` from one end of the runs to the other."""

    def __init__(self, name: str = "direction") -> None:
        plot = self.figure = new_figure(name)
        self.runs = RunSource("along", "value", name=f"{name}-runs")
        look = {"size": 4, "fill_color": BLUE, "fill_alpha": 0.5, "line_color": None}
        plot.scatter("along", "value", source=self.runs.source, **look, **SELECTED)
        short_ticks(*plot.axis)
        self.divider = Divider(plot, "A direction. Arrow keys move the design along it.")
        self.divider.span.level = "overlay"
        self._places = np.zeros(1)

    def show(
        self, rows: Indices, labels: Sequence[str], along: Array, values: Array, axes: Sequence[str]
    ) -> None:
        shown = thin(along, values)
        self.runs.write(rows[shown], labels, along=along[shown], value=values[shown])
        self._places = np.linspace(along.min(), along.max(), STEPS + 1)
        self.divider.scale(float(along.min()), float(np.ptp(along) / STEPS) or 1.0)
        label_axes(self.figure, *axes)

    def place_at(self, step: int) -> float:
        return float(self._places[min(step, len(self._places) - 1)])

    def mark(self, place: float) -> None:
        self.divider.place(int(np.abs(self._places - place).argmin()), 0, STEPS)

    def clear(self) -> None:
        self.runs.clear()
        self.divider.place(None, 0, STEPS)
