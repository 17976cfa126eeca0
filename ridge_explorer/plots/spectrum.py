"""Figure 3 of the paper: eigenvalues and subspace distances with their bootstrap bands."""

import numpy as np
from bokeh.models import HoverTool, Label, NoOverlap, Range1d, Span

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import BLUE, GREEN, new_figure
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.subspace.dimension import Suggestion, energy_shares
from ridge_explorer.subspace.estimate import PROVISIONAL, SubspaceEstimate

_SOURCES = {
    "gradients": "gradients",
    "linear": "runs by the linear estimator",
    "quadratic": "runs by the quadratic estimator",
    "local-linear": "runs by the local-linear estimator",
    "ridge": "runs by the ridge estimator",
}


class BandPlot:
    """Values against 1, 2, … on a log axis, with a band and a divider between n and n + 1."""

    def __init__(self, name: str, x_label: str, y_label: str) -> None:
        self.source = empty_source("k", "value", "min", "max", "solid")
        plot = self.figure = new_figure(
            name, x_label, y_label, y_axis_type="log", x_range=Range1d(), y_range=Range1d(0.1, 1)
        )
        plot.varea("k", "min", "max", source=self.source, color=BLUE, alpha=0.25)
        plot.line("k", "value", source=self.source, color=BLUE)
        dots = plot.scatter(
            "k", "value", source=self.source, color=BLUE, size=8, fill_alpha="solid"
        )
        tips = [(x_label, "@k"), (y_label, "@value{%.4g}"), ("Range", "@min{%.3g} to @max{%.3g}")]
        formats = dict.fromkeys(("@value", "@min", "@max"), "printf")
        plot.add_tools(
            HoverTool(renderers=[dots], tooltips=tips, formatters=formats, visible=False)
        )
        plot.yaxis.ticker.desired_num_ticks = 4
        plot.yaxis.major_label_policy = NoOverlap(min_distance=0)
        plot.xaxis.ticker.update(min_interval=1, num_minor_ticks=0, desired_num_ticks=10)
        self.divider = Divider(plot, f"{y_label}. Arrow keys change n.", offset=0.5)

    def draw(self, values: Array, lower: Array, upper: Array, meaningful: int) -> None:
        """Values past the first `meaningful` are hollow. Zeros sit on the axis's floor."""
        top = max(values.max(initial=0), upper.max(initial=0)) or 1.0
        least = min(values[:meaningful].min(initial=top), top)
        floor = max(lower[lower > least / 1000].min(initial=least / 10), top * 1e-17)
        if meaningful < len(values):  # Zeros must look far smaller than the rest.
            floor = min(floor, top / 1000)
        values, lower, upper = (np.maximum(part, floor) for part in (values, lower, upper))
        k = np.arange(1, len(values) + 1)
        solid = (k <= meaningful).astype(float)
        self.source.data = {"k": k, "value": values, "min": lower, "max": upper, "solid": solid}
        bottom = min(values.min(initial=top), lower.min(initial=top))
        margin = max(1.5, (top / bottom) ** 0.06)
        self.figure.y_range.update(start=bottom / margin, end=top * margin)
        self.figure.x_range.update(start=0.4, end=max(len(values), 1) + 0.8)

    def clear(self) -> None:
        clear(self.source)
        self.divider.place(None, 1, 1)


class SpectrumPlot(BandPlot):
    def __init__(self, name: str = "spectrum") -> None:
        super().__init__(name, "Index", "Eigenvalue")
        self._suggested = Label(x=0, y=1, text="", text_color=GREEN, text_font_size="12px")
        self._suggested.update(text_font_style="bold")
        self._place = Span(dimension="height", line_color=GREEN, line_dash="dashed", visible=False)
        self.figure.add_layout(self._suggested)
        self.figure.add_layout(self._place)

    def show(self, estimate: SubspaceEstimate, suggestion: Suggestion | None = None) -> None:
        lower, upper = estimate.eigenvalue_range.T
        self.draw(estimate.eigenvalues[: len(lower)], lower, upper, estimate.n_meaningful)
        if suggestion is None:
            self._suggested.text, self._place.visible = "", False
            return
        n = suggestion.dimension
        at = min(n, len(lower))
        self._place.update(location=at + 0.5, visible=at == n)
        # The words go along the top or the bottom, whichever the dots beside the line leave freer.
        values, leftwards, edges = (
            self.source.data["value"],
            at > 0.55 * len(lower),
            self.figure.y_range,
        )
        width = 1 + len(lower) // 2
        beside = values[max(at - width, 0) : at] if leftwards else values[at : at + width]
        above = edges.end / beside.max() > beside.min() / edges.start
        self._suggested.update(
            x=at + 0.5,
            y=edges.end if above else edges.start,
            y_offset=-1 if above else 1,
            text_baseline="top" if above else "bottom",
            text=f"suggested n = {n}",
            text_align="right" if leftwards else "left",
            x_offset=-8 if leftwards else 8,
        )

    def clear(self) -> None:
        super().clear()
        self._suggested.text, self._place.visible = "", False

    def mark(
        self, estimate: SubspaceEstimate, dimension: int, suggestion: Suggestion | None = None
    ) -> str:
        """Put the divider after `dimension`, and say what the plot shows."""
        self.divider.place(dimension, 1, len(estimate.eigenvalue_range))
        share, m = energy_shares(estimate)[:dimension].sum(), len(estimate.eigenvalues)
        carry = "1 direction carries" if dimension == 1 else f"{dimension} directions carry"
        source = f"the model of {estimate.n_runs:,} runs"
        if estimate.estimator == PROVISIONAL:
            return f"Provisional, from a quick first fit: {carry} {percent(share)} of the energy."
        if estimate.estimator in _SOURCES:
            source = f"{estimate.n_runs:,} {_SOURCES[estimate.estimator]}"
        if estimate.estimator not in {"gradients", "surrogate"} or estimate.n_meaningful < m:
            source += f"; {estimate.n_meaningful} of {m} eigenvalues are meaningful"
        advice = (
            f" Suggested n = {suggestion.dimension}: {suggestion.reason}." if suggestion else ""
        )
        return f"{carry} {percent(share)} of the gradient energy.{advice} From {source}."


class DistancePlot(BandPlot):
    def __init__(self, name: str = "distance") -> None:
        super().__init__(name, "Dimension n", "Distance")

    def show(self, estimate: SubspaceEstimate) -> None:
        lower, mean, upper = estimate.distance_range[: None if estimate.n_boot else 0].T
        self.draw(mean, lower, upper, estimate.n_meaningful)

    def mark(self, estimate: SubspaceEstimate, dimension: int) -> str:
        self.divider.place(dimension, 1, max(1, len(estimate.distance_range)))
        modelled = estimate.estimator == "surrogate"
        if estimate.estimator == PROVISIONAL:
            return "There is no band until the model has been validated on held-out runs."
        if not estimate.n_boot:
            return "There are no bootstrap replicates yet."
        if dimension > len(estimate.distance_range):
            return f"No distance is computed for n = {dimension}."
        _, mean, most = np.degrees(np.arcsin(estimate.distance_range[dimension - 1])).round(3)
        if modelled and dimension > (used := np.count_nonzero(estimate.eigenvalues)):
            return f"The model is flat along every direction past n = {used}."
        cause = f"Resampling the runs {estimate.n_boot} times"
        return (
            f"{'Uncertainty in the model' if modelled else cause} turns the "
            f"{dimension}-dimensional subspace by {mean:.3g}° on average, and {most:.3g}° at most."
        )


def percent(share: float) -> str:
    """A share that is not rounded up to everything."""
    return f"{share:.2%}" if 0.99 < share < 0.99995 else f"{share:.0%}"
