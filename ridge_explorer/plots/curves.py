"""Figure 4 of the paper: the residual per iteration from each start."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import LegendItem, Range1d

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import (
    ACTIVE,
    INK,
    ORANGE,
    RANDOM,
    label_axes,
    legend_above,
    log_range,
    new_figure,
)
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.ridge.multistart import Multistart

START_STYLES = {
    "random": {"line_color": RANDOM, "line_dash": "dashed", "line_width": 1.3},
    "identity": {**INK, "line_width": 2},
    "active": {"line_color": ACTIVE, "line_width": 3.2},
}


class CurvesPlot:
    def __init__(self, name: str = "curves") -> None:
        plot = self.figure = new_figure(
            name,
            "Iteration",
            "Residual",
            y_axis_type="log",
            x_range=Range1d(-0.5, 20.5),
            y_range=Range1d(0.1, 1),
        )
        plot.xaxis.ticker.update(min_interval=1, num_minor_ticks=0)
        log_range(plot, 0.1, 1)
        self._chosen = empty_source("iteration", "residual")
        plot.line("iteration", "residual", source=self._chosen, color=ORANGE, width=9, alpha=0.4)
        self.sources, items = {}, []
        for kind, style in START_STYLES.items():
            source = empty_source("start", "iteration", "residual", name=f"{name}-{kind}")
            self.sources[kind] = source
            lines = plot.multi_line("iteration", "residual", source=source, **style)
            items.append(LegendItem(label=kind, renderers=[lines]))
        legend_above(plot, items).visible = False
        self.divider = Divider(plot, "Residual curves. Arrow keys step through the iterations.")
        self._curves: list[Array] = []

    def draw(self, curves: Sequence[tuple[str, str, Array]], first: int, last: int) -> None:
        """Curves as (kind of start, its label, residuals), on an axis from `first` to `last`."""
        top = max((residuals.max() for *_, residuals in curves), default=0) or 1.0
        self._curves = [np.maximum(residuals, top * 1e-18) for *_, residuals in curves]
        for kind, source in self.sources.items():
            chosen = [k for k, curve in enumerate(curves) if curve[0] == kind]
            source.data = {
                "start": [curves[k][1] for k in chosen],
                "iteration": [first + np.arange(len(self._curves[k])) for k in chosen],
                "residual": [self._curves[k] for k in chosen],
            }
        self.figure.legend.visible = bool(curves)
        least = min((curve.min() for curve in self._curves), default=top / 10)
        margin = max(1.15, (top / least) ** 0.05)
        log_range(self.figure, least / margin, top * margin)
        room = 0.03 * max(last - first, 1)
        self.figure.x_range.update(start=first - room, end=last + room)
        label_axes(self.figure, "Directions n" if first else "Iteration")

    def show_starts(self, by_dimension: Sequence[Multistart]) -> str:
        """Before any fitting: the residual of each start against n."""
        starts = by_dimension[0].starts
        residuals = np.transpose([[fit.residuals[0] for fit in each.fits] for each in by_dimension])
        self.draw(
            [(s.kind, s.label, r) for s, r in zip(starts, residuals, strict=True)],
            1,
            len(by_dimension),
        )
        clear(self._chosen)
        self.divider.place(None, 0, 0)
        count = len(by_dimension)
        wins = int(np.sum(residuals[0] <= 1.001 * residuals.min(axis=0)))
        return (
            f"Before any fitting, the active start is best for {wins} of these {count} values of n."
        )

    def show(self, multistart: Multistart, iterations: int) -> str:
        pairs = list(zip(multistart.starts, multistart.fits, strict=True))
        self.draw([(start.kind, start.label, fit.residuals) for start, fit in pairs], 0, iterations)
        first, last = (
            int(np.argmin([fit.residuals[k] for fit in multistart.fits])) for k in (0, -1)
        )
        ends = [fit.residuals[-1] for fit in multistart.fits]
        tied = sum(end <= 1.001 * ends[last] for end in ends)
        lowest = (
            f"{tied} starts share the lowest"
            if tied > 1
            else f"{multistart.starts[last].label} is lowest"
        )
        return (
            f"Of {len(pairs)} starts, {multistart.starts[first].label} begins lowest "
            f"({multistart.fits[first].residuals[0]:.3g}). At iteration {multistart.length}, "
            f"{lowest} ({ends[last]:.3g})."
        )

    def mark(self, start: int, iteration: int | None) -> None:
        """Highlight one curve, and put the divider at an iteration, by default its last."""
        curve = self._curves[min(start, len(self._curves) - 1)]
        self._chosen.data = {"iteration": np.arange(len(curve)), "residual": curve}
        last = max(map(len, self._curves)) - 1
        self.divider.place(len(curve) - 1 if iteration is None else iteration, 0, last)

    def nearest(self, x: float, y: float) -> int | None:
        """Which curve passes closest to a point of the plot."""
        if not self._curves or y <= 0:
            return None
        heights = np.array([np.interp(x, np.arange(len(c)), np.log(c)) for c in self._curves])
        past = np.array([max(0.0, x + 1 - len(curve)) for curve in self._curves])
        across, up = self.figure.x_range, self.figure.y_range
        gaps = past / (across.end - across.start), (heights - np.log(y)) / np.log(up.end / up.start)
        return int(np.argmin(np.hypot(*gaps)))

    def clear(self) -> None:
        if self._curves:
            self.draw([], 0, 20)
            clear(self._chosen)
            self.divider.place(None, 0, 0)
