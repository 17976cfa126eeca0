"""A physical law's first eigenvector beside dimensional analysis, and its shadow plot."""

import numpy as np
from bokeh.models import FixedTicker

from ridge_explorer.experiments.laws import LawRuns
from ridge_explorer.plots.canvas import BLUE, INK, label_axes, new_figure
from ridge_explorer.plots.lessons.traces import Trace, legend_above


class LawPlots:
    def __init__(self) -> None:
        ranges = {"x_range": (0, 1), "y_range": (-3, 3)}
        plot = self.weights = new_figure("laws-weights", "Input", "Weight", **ranges)
        plot.xaxis.ticker = plot.xgrid.ticker = FixedTicker()
        self._found = Trace(plot, "eigenvector").dots(color=BLUE, size=11)
        self._expected = Trace(plot, "a product without units")
        self._expected.dots(marker="x", size=16, line_width=2, **INK)
        legend_above(plot)
        self.shadow = new_figure("laws-shadow", "Coordinate along the first eigenvector")
        self._runs = Trace(self.shadow).dots(color=BLUE, size=4, alpha=0.7)

    def show(self, runs: LawRuns, logarithms: bool) -> None:
        names, plot = dict(enumerate(runs.law.inputs)), self.weights
        plot.xaxis[0].ticker.ticks, plot.xaxis[0].major_label_overrides = list(names), names
        plot.x_range.update(start=-0.5, end=len(names) - 0.5)
        top = 1.3 * np.abs([runs.weights, runs.exponents]).max()
        plot.y_range.update(start=-top, end=top)
        self._found.set(list(names), runs.weights)
        self._expected.set(*((list(names), runs.exponents) if logarithms else ()))
        plot.legend[0].items[1].visible = logarithms
        label_axes(self.shadow, y_label=runs.law.output)
        self._runs.set(runs.along, runs.values)
