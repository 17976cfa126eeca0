"""Figure 2 of the paper: one error of equation (30) against the number of gradients."""

from collections.abc import Sequence

import numpy as np

from ridge_explorer.experiments.convergence import SIZES, Errors, slope
from ridge_explorer.plots.canvas import BLUE, INK, ORANGE, log_range, new_figure
from ridge_explorer.plots.lessons.traces import Trace, legend_above


class ConvergencePlot:
    """`which` is 0 for the eigenvalue error and 1 for the subspace error."""

    def __init__(self, name: str, y_label: str, which: int) -> None:
        self._which = which
        axes = {"x_axis_type": "log", "y_axis_type": "log", "y_range": (0.01, 1)}
        plot = self.figure = new_figure(
            name, "Gradients N", y_label, x_range=(0.7 * SIZES[0], 1.5 * SIZES[-1]), **axes
        )
        self._draws = Trace(plot, "draws").dots(size=5, color=BLUE, alpha=0.3)
        self._mean = Trace(plot, "mean", f"{name}-mean").line(color=BLUE, line_width=3)
        self._first = Trace(plot, "first N").dots(marker="square", size=10, color=ORANGE)
        self._guide = Trace(plot, "slope −½").line(line_dash="dashed", **INK)
        legend_above(plot)

    def show(self, results: Sequence[Errors]) -> str:
        """Draw the sizes done so far, and say what they show."""
        if not results:
            for trace in (self._draws, self._mean, self._first, self._guide):
                trace.set()
            return "Drawing gradients…"
        sizes = np.array([result.n_runs for result in results])
        draws = np.array([result.draws[:, self._which] for result in results]).clip(1e-17)
        first = np.array([result.first[self._which] for result in results]).clip(1e-17)
        mean = draws.mean(axis=1)
        self._draws.set(sizes.repeat(draws.shape[1]), draws.ravel())
        self._mean.set(sizes, mean)
        self._first.set(sizes, first)
        self._guide.set(sizes, mean[-1] * np.sqrt(sizes[-1] / sizes))
        drawn = np.append(draws, first)
        log_range(self.figure, np.nanmin(drawn) / 1.5, 1.5 * np.nanmax(drawn))
        if mean.max() < 1e-9:
            return "The error is only rounding: a few gradients already give this exactly."
        rate = slope(sizes, mean)
        final = "" if np.isnan(rate) else f" The final slope is {rate:.2f}.".replace("-", "−")
        return (
            f"From {sizes[0]} to {sizes[-1]:,} gradients the error goes from {mean[0]:.3g} to "
            f"{mean[-1]:.3g}.{final}"
        )
