"""The trade-off between two outputs, and the region where the constraints hold."""

from collections.abc import Sequence

import numpy as np

from ridge_explorer.design.trade_off import TradeOff
from ridge_explorer.numerics.arrays import Array, Mask
from ridge_explorer.plots.canvas import BLUE, GREEN, GREY, INK, ORANGE, label_axes, new_figure
from ridge_explorer.plots.design.maps import star
from ridge_explorer.plots.runs import SELECTED, RunSource, hover_runs, runs_figure
from ridge_explorer.plots.sources import clear, empty_source, write_rows
from ridge_explorer.ridge.shadow import thin


class TradeOffPlot:
    def __init__(self, name: str = "trade-off") -> None:
        plot = self.figure = runs_figure(name)
        self.runs = RunSource("limited", "value")
        self._front = empty_source("limited", "value", name=f"{name}-pareto")
        self._curve = empty_source("limited", "value", name=f"{name}-curve")
        self._best, self._limit = empty_source("limited", "value"), empty_source("limit")
        xy = "limited", "value"
        faint = {"fill_color": BLUE, "fill_alpha": 0.35, "line_color": None}
        hover_runs(plot, [plot.scatter(*xy, source=self.runs.source, size=4, **faint, **SELECTED)])
        plot.scatter(*xy, source=self._front, marker="square", size=6, color=ORANGE)
        plot.line(*xy, source=self._curve, line_width=2, **INK)
        plot.vspan("limit", source=self._limit, line_dash="dashed", **INK)
        star(plot, *xy, self._best)

    def show(self, found: TradeOff, labels: Sequence[str], titles: Sequence[str]) -> str:
        """`titles` name the limited output, then the optimised one. Says what the plot shows."""
        runs, shown = found.runs, np.union1d(thin(*found.runs.T), found.pareto)
        self.runs.write(found.rows[shown], labels, limited=runs[shown, 0], value=runs[shown, 1])
        write_rows(self._front, runs[found.pareto])
        write_rows(self._curve, found.curve)
        label_axes(self.figure, *titles)
        return (
            f"The line is the best {titles[1]} predicted for each {titles[0]}. "
            f"Squares are the {len(found.pareto):,} real runs on the Pareto front."
        )

    def mark(self, limit: float, designs: Array) -> None:
        """A dashed line at the limit, and a star for each row of the two outputs."""
        write_rows(self._limit, np.array(limit))
        write_rows(self._best, designs)

    def clear(self) -> None:
        self.runs.clear()
        clear(self._front, self._curve, self._best, self._limit)


class FeasiblePlot:
    def __init__(self, name: str = "feasible") -> None:
        plot = self.figure = new_figure(name)
        self._sources = [empty_source("first", "second") for _ in range(4)]
        met, missed, outline, best = self._sources
        xy = "first", "second"
        plot.scatter(*xy, source=met, size=4, color=GREEN, alpha=0.7)
        plot.scatter(*xy, source=missed, marker="x", size=4, color=GREY, level="underlay")
        plot.line(*xy, source=outline, line_dash="dashed", **INK)
        star(plot, *xy, best)

    def show(self, shadows: Array, feasible: Mask, corners: Array, best: Array) -> None:
        parts = shadows[feasible], shadows[~feasible], np.vstack([corners, corners[0]]), best
        for source, rows in zip(self._sources, parts, strict=True):
            write_rows(source, rows)

    def clear(self) -> None:
        clear(*self._sources)
