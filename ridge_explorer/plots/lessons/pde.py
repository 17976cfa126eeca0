"""Slides 28 to 30 of the talk."""

import numpy as np

from ridge_explorer.experiments.pde import ALONG, TEST, ActiveKriging, PdeRuns
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import BLUE, GREEN, GREY, INK, ORANGE, new_figure
from ridge_explorer.plots.lessons.traces import Field, Trace, legend_above


class PdePlots:
    def __init__(self) -> None:
        square = {"x_range": (0, 1), "y_range": (0, 1)}
        self.coefficient = new_figure("pde-coefficient", "s₁", "s₂", **square)
        self.solution = new_figure("pde-solution", "s₁", "s₂", **square)
        self._fields = [Field(plot, (0, 1), (0, 1)) for plot in (self.coefficient, self.solution)]

        self.spectra = new_figure("pde-spectra", "Index", "Eigenvalue", y_axis_type="log")
        self._expansion = Trace(self.spectra, "field").line(color=GREEN, line_width=3)
        self._active = Trace(self.spectra, "C", "pde-active").dots(color=BLUE, size=4)

        self.weights = new_figure("pde-weights", "Input", "Weight")
        self._weights = Trace(self.weights).line(color=BLUE, line_width=1).dots(color=BLUE, size=4)

        self.shadow = new_figure("pde-shadow", "Active variable", "f")
        self._tests = Trace(self.shadow, "test").dots(color=BLUE, size=4, alpha=0.7)
        self._curve = Trace(self.shadow).line(**INK)
        self._sites = Trace(self.shadow, "runs", "pde-sites").dots(marker="square", color=ORANGE)

        self.comparison = new_figure("pde-comparison", "True f", "Predicted f")
        self._diagonal = Trace(self.comparison).line(color=GREY, line_width=1)
        self._full = Trace(self.comparison, "100 inputs", "pde-full")
        self._full.dots(marker="x", color=GREEN, size=7, line_width=1.5)
        self._reduced = Trace(self.comparison, "1 variable").dots(color=ORANGE, size=5)
        for plot in (self.coefficient, self.solution, self.spectra):
            plot.xaxis.ticker.desired_num_ticks = 2
        for plot in (self.spectra, self.shadow, self.comparison):
            legend_above(plot)

    def show_fields(self, fields: tuple[Array, Array]) -> None:
        for field, values in zip(self._fields, fields, strict=True):
            field.set(values)

    def show_runs(self, runs: PdeRuns) -> None:
        index, values = np.arange(1, len(runs.direction) + 1), runs.values[TEST]
        self._expansion.set(index, runs.problem.field.eigenvalues)
        self._active.set(index, runs.eigenvalues)
        self._weights.set(index, runs.direction)
        self._tests.set(runs.points[TEST] @ runs.direction, values)
        self._diagonal.set(*[[values.min(), values.max()]] * 2)
        for trace in (self._curve, self._sites, self._full, self._reduced):
            trace.set()

    def show_active(self, runs: PdeRuns, kriging: ActiveKriging) -> None:
        self._curve.set(ALONG, kriging.curve)
        self._sites.set(kriging.sites, kriging.site_values)
        self._reduced.set(runs.values[TEST], kriging.predicted)

    def show_full(self, runs: PdeRuns, predicted: Array) -> None:
        self._full.set(runs.values[TEST], predicted)
