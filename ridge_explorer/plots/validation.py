"""Held-out predictions against the real values."""

from bokeh.models import Slope, Span

from ridge_explorer.plots.canvas import BLUE, GREY, label_axes
from ridge_explorer.plots.runs import SELECTED, RunSource, hover_runs, runs_figure
from ridge_explorer.ridge.shadow import MOST_SHOWN, thin
from ridge_explorer.surrogate.held_out import HeldOut


class ValidationPlots:
    """The figures `against`, `along` and `residuals`, on one source."""

    def __init__(self) -> None:
        self.runs = RunSource("value", "predicted", "residual", "along", name="held-out")
        self.against, self.residuals = runs_figure("predicted"), runs_figure("residuals")
        self.along = runs_figure("model-shadow")
        guide = {"line_color": GREY, "line_dash": "dashed"}
        self.against.add_layout(Slope(gradient=1, y_intercept=0, **guide))
        self.residuals.add_layout(Span(location=0, dimension="width", **guide))
        for plot, x, y in (
            (self.against, "value", "predicted"),
            (self.along, "along", "value"),
            (self.residuals, "predicted", "residual"),
        ):
            dots = plot.scatter(
                x, y, source=self.runs.source, size=5, color=BLUE, alpha=0.5, **SELECTED
            )
            hover_runs(plot, [dots], y)

    def show(self, held: HeldOut) -> tuple[str, str, str]:
        """Draw the runs, and give a sentence for each figure."""
        rows, validation, law = held.rows, held.validation, held.power_law
        misses = held.actual - validation.predicted
        shown, worst = thin(held.actual, misses), abs(misses).argmax()
        columns = {"value": held.actual, "predicted": validation.predicted, "residual": misses}
        columns["along"] = held.along
        self.runs.write(rows[shown], held.labels, **{k: v[shown] for k, v in columns.items()})
        label_axes(self.against, f"Actual {held.output}", "Predicted")
        label_axes(
            self.along,
            "The power law, on a logarithmic scale" if law else "Direction 1",
            held.output,
        )
        label_axes(self.residuals, f"Predicted {held.output}", "Residual")
        run = held.labels[rows[worst]]
        thinned = f" {len(shown):,} runs drawn, outliers kept." * (len(rows) > MOST_SHOWN)
        return (
            f"On {len(rows):,} held-out runs the error is {validation.rmse:.3g}.",
            f"The direction is the power law {law}." if law else "A thin band means a ridge.",
            f"The largest miss is {abs(misses[worst]):.3g}, at run {run}.{thinned}",
        )
