"""Held-out predictions against the real values."""

from collections.abc import Sequence

from bokeh.models import Slope, Span

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.plots.canvas import BLUE, GREY, label_axes
from ridge_explorer.plots.runs import SELECTED, RunSource, hover_runs, runs_figure
from ridge_explorer.ridge.shadow import MOST_SHOWN, thin


class ValidationPlots:
    """The figures `against` and `residuals`, on one source."""

    def __init__(self) -> None:
        self.runs = RunSource("value", "predicted", "residual", name="held-out")
        self.against, self.residuals = runs_figure("predicted"), runs_figure("residuals")
        guide = {"line_color": GREY, "line_dash": "dashed"}
        self.against.add_layout(Slope(gradient=1, y_intercept=0, **guide))
        self.residuals.add_layout(Span(location=0, dimension="width", **guide))
        for plot, x, y in (
            (self.against, "value", "predicted"),
            (self.residuals, "predicted", "residual"),
        ):
            dots = plot.scatter(
                x, y, source=self.runs.source, size=5, color=BLUE, alpha=0.5, **SELECTED
            )
            hover_runs(plot, [dots], y)

    def show(
        self, rows: Indices, labels: Sequence[str], actual: Array, predicted: Array, output: str
    ) -> str:
        """Draw these table rows, and name the worst miss."""
        misses = actual - predicted
        shown, worst = thin(actual, misses), abs(misses).argmax()
        columns = {"value": actual, "predicted": predicted, "residual": misses}
        self.runs.write(rows[shown], labels, **{k: v[shown] for k, v in columns.items()})
        label_axes(self.against, f"Actual {output}", "Predicted")
        label_axes(self.residuals, f"Predicted {output}", "Residual")
        thinned = f" {len(shown):,} runs drawn, outliers kept." * (len(rows) > MOST_SHOWN)
        return f"The largest miss is {misses[worst]:.3g}, at run {labels[rows[worst]]}.{thinned}"
