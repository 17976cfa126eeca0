"""A theorem's two sides, against how far the function is from a ridge."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import FixedTicker

from ridge_explorer.experiments.theorems import Claim
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import BLUE, INK, Figure, new_figure
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.lessons.traces import Trace, legend_above


def _few_decades(plot: Figure) -> None:
    """Bokeh would label every power of ten, and in a low plot the labels overlap."""
    plot.yaxis.ticker = plot.ygrid.ticker = FixedTicker(ticks=[10.0**k for k in range(-8, 3, 2)])


class ClaimPlot:
    def __init__(self, name: str, y_label: str, *, log: bool = False) -> None:
        scale = {"y_axis_type": "log", "y_range": (1e-6, 200)} if log else {}
        plot = self.figure = new_figure(name, "t in percent", y_label, x_range=(-2, 102), **scale)
        if log:
            _few_decades(plot)
        self._bound = Trace(plot, "bound", f"{name}-bound").line(line_dash="dashed", **INK)
        self._measured = Trace(plot, "measured", f"{name}-measured").line(color=BLUE, line_width=3)
        legend_above(plot)
        self.divider = Divider(plot, f"{y_label}. Arrow keys change t.")

    def show(self, claims: Sequence[Claim]) -> None:
        """One claim for each percent from 0 to 100."""
        self._bound.set(range(len(claims)), [claim.bound for claim in claims])
        self._measured.set(range(len(claims)), [claim.measured for claim in claims])

    def mark(self, percent: int, claim: Claim) -> str:
        self.divider.place(percent, 0, 100)
        if claim.bound < 1e-5:
            return "The measured value and the bound are both zero, to rounding."
        ratio = claim.bound / claim.measured
        times = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        return f"The bound, {claim.bound:.3g}, is {times} times the measured {claim.measured:.3g}."


class EigenvaluePlot:
    """An eigenvalue under `floor` counts as zero, and is drawn hollow at that height."""

    def __init__(self, name: str, floor: float) -> None:
        self._floor, axes = floor, {"y_axis_type": "log", "y_range": (floor / 5, 8)}
        plot = self.figure = new_figure(name, "Index", "Eigenvalue", **axes)
        plot.xaxis.ticker.update(min_interval=1, num_minor_ticks=0)
        _few_decades(plot)
        self._all = Trace(plot).line(color=BLUE).dots(color=BLUE, fill_alpha=0)
        self._positive = Trace(plot).dots(color=BLUE)

    def show(self, eigenvalues: Array) -> int:
        """Returns how many are zero."""
        index, positive = np.arange(1, len(eigenvalues) + 1), eigenvalues > self._floor
        self._all.set(index, eigenvalues.clip(self._floor))
        self._positive.set(index[positive], eigenvalues[positive])
        return int(np.sum(~positive))
