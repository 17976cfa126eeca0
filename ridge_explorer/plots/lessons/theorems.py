"""A theorem's two sides, against how far the function is from a ridge."""

from collections.abc import Sequence

import numpy as np

from ridge_explorer.experiments.theorems import Claim
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import BLUE, INK, new_figure
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.lessons.traces import Trace, legend_above


class ClaimPlot:
    def __init__(self, name: str, y_label: str, *, log: bool = False) -> None:
        scale = {"y_axis_type": "log", "y_range": (1e-6, 200)} if log else {}
        plot = self.figure = new_figure(name, "t in percent", y_label, x_range=(-2, 102), **scale)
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
            return "Measured and bound are both zero, to rounding."
        ratio = claim.bound / claim.measured
        times = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        return f"Measured {claim.measured:.3g}, bound {claim.bound:.3g}: {times} times as large."


class EigenvaluePlot:
    _FLOOR = 1e-6

    def __init__(self, name: str) -> None:
        axes = {"y_axis_type": "log", "y_range": (self._FLOOR / 3, 5)}
        plot = self.figure = new_figure(name, "Index", "Eigenvalue", **axes)
        plot.xaxis.ticker.update(min_interval=1, num_minor_ticks=0)
        self._all = Trace(plot).line(color=BLUE).dots(color=BLUE, fill_alpha=0)
        self._positive = Trace(plot).dots(color=BLUE)

    def show(self, eigenvalues: Array, dimension: int) -> str:
        index, positive = np.arange(1, len(eigenvalues) + 1), eigenvalues > self._FLOOR
        self._all.set(index, eigenvalues.clip(self._FLOOR))
        self._positive.set(index[positive], eigenvalues[positive])
        if zeros := np.sum(~positive):
            return f"{zeros} eigenvalues are zero, so f is flat along {zeros} directions."
        share = eigenvalues[dimension:].sum() / eigenvalues.sum()
        return f"None is zero. Those after the first {dimension} are {100 * share:.3g}% of the sum."
