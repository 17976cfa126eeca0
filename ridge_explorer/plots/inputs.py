"""Where the runs are in two of the inputs, failed ones included."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import BasicTicker, FixedTicker, PlainText

from ridge_explorer.data.colouring import Colouring
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.plots.canvas import BLUE, GREY, label_axes
from ridge_explorer.plots.runs import SELECTED, RunSource, hover_runs, runs_figure
from ridge_explorer.ridge.shadow import thin

_STYLES: dict[str, dict[str, object]] = {
    "used": {"marker": "circle", "color": BLUE, "size": 4, "alpha": 0.45},
    "left out": {"marker": "square", "line_color": GREY, "fill_color": None, "size": 8},
    "failed": {"marker": "x", "color": "#d55e00", "size": 10, "line_width": 2},
}


class InputsPlot:
    def __init__(self) -> None:
        self.figure = runs_figure("inputs")
        self.runs = {kind: RunSource("x", "y", "value", name=f"{kind} runs") for kind in _STYLES}
        dots = [
            self.figure.scatter("x", "y", source=self.runs[kind].source, **style, **SELECTED)
            for kind, style in _STYLES.items()
        ]
        hover_runs(self.figure, dots)

    def show(
        self,
        rows: dict[str, Indices],
        labels: Sequence[str],
        across: Colouring,
        up: Colouring,
        value: Array,
    ) -> None:
        """`rows` holds the table rows of each kind. The other columns have every row."""
        x, y = across.values, up.values
        for axis, column in (self.figure.xaxis[0], across), (self.figure.yaxis[0], up):
            if column.levels or axis.major_label_overrides:
                names = {k: PlainText(text=name) for k, name in enumerate(column.levels)}
                axis.ticker = FixedTicker(ticks=list(names)) if names else BasicTicker()
                axis.major_label_overrides = names
        for kind, runs in self.runs.items():
            placed = rows[kind][np.isfinite(x[rows[kind]] + y[rows[kind]])]
            shown = placed[thin(x[placed], y[placed])]
            runs.write(shown, labels, x=x[shown], y=y[shown], value=value[shown])
        label_axes(self.figure, across.title, up.title)
