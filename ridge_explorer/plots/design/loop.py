"""How a search is going: the best value so far, the Pareto front, and each batch's misses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.models import CDSView, GlyphRenderer, GroupFilter, Range1d, Slope

from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.plots.canvas import BLUE, GREEN, GREY, INK, Figure, label_axes, short_ticks
from ridge_explorer.plots.design.maps import PROPOSED
from ridge_explorer.plots.runs import SELECTED, RunSource, hover_runs, runs_figure
from ridge_explorer.plots.sources import clear, empty_source, write_rows
from ridge_explorer.plots.unfinished import FAILED
from ridge_explorer.ridge.shadow import thin

_LONG_START, _MANY, _MOST_FAILED = 200, 400, 1000


class _RunsPlot:
    """Runs as dots if they are `chosen`, and as faint rings if not."""

    def __init__(self, name: str, x: str, y: str) -> None:
        self.figure: Figure = runs_figure(name)
        self.runs = RunSource(x, y, "chosen", name=f"{name}-runs")
        looks: tuple[dict[str, Any], ...] = (
            {"fill_color": None, "line_color": GREY},
            {"fill_color": BLUE, "fill_alpha": 0.75, "line_color": None},
        )
        self._dots: list[GlyphRenderer] = [
            self.figure.scatter(
                x,
                y,
                source=self.runs.source,
                view=CDSView(filter=GroupFilter(column_name="chosen", group=k)),
                **look,
                **SELECTED,
            )
            for k, look in enumerate(looks)
        ]
        hover_runs(self.figure, self._dots, y)

    def _write(self, rows: Indices, labels: Sequence[str], chosen: Mask, **columns: Array) -> None:
        self.runs.write(rows, labels, chosen=chosen.astype(float), **columns)
        for dots, size in zip(self._dots, (3, 3) if len(rows) > _MANY else (5, 7), strict=True):
            for glyph in dots.glyph, dots.selection_glyph, dots.nonselection_glyph:
                glyph.size = size


class ProgressPlot(_RunsPlot):
    def __init__(self, name: str = "progress") -> None:
        super().__init__(name, "number", "value")
        plot = self.figure
        self._best = empty_source("number", "value", name=f"{name}-best")
        self._failed = empty_source("number", name=f"{name}-failed")
        self._ends = empty_source("number")
        plot.extra_y_ranges, plot.xaxis.ticker.min_interval = {"edge": Range1d(0, 1)}, 1
        plot.xgrid.visible = False
        plot.vspan("number", source=self._ends, line_color=GREY, line_alpha=0.4, level="underlay")
        best = plot.step("number", "value", source=self._best, mode="after", line_width=2.5, **INK)
        plot.scatter("number", 0.955, source=self._failed, y_range_name="edge", **FAILED)
        plot.y_range.renderers = [*self._dots, best]
        label_axes(plot, "Runs so far")

    def show(
        self,
        values: Array,
        best_so_far: Array,
        masks: tuple[Mask, Mask, Mask],
        batch_ends: Indices,
        labels: Sequence[str],
        heading: str,
    ) -> None:
        """`masks` say which rows are done, feasible and failed.

        Of a long first batch only the end is drawn, or it would crowd out the later ones.
        """
        (done, feasible, failed), added = masks, batch_ends[-1] - batch_ends[0]
        start = (
            max(batch_ends[0] - max(added, 50), 0) if added and batch_ends[0] > _LONG_START else 0
        )
        numbers = np.arange(1, len(values) + 1, dtype=float)
        rows = start + np.flatnonzero(done[start:])
        rows = rows[thin(values[rows])]
        self._write(rows, labels, feasible[rows], number=numbers[rows], value=values[rows])
        known = start + np.flatnonzero(np.isfinite(best_so_far[start:]))
        steps = np.union1d(known[np.diff(best_so_far[known], prepend=np.inf) != 0], known[-1:])
        write_rows(self._best, np.column_stack([numbers[steps], best_so_far[steps]]))
        write_rows(self._failed, numbers[start:][failed[start:]][-_MOST_FAILED:])
        self.figure.y_range.range_padding = 0.25 if failed.any() else 0.1
        write_rows(self._ends, numbers[batch_ends[:-1]] - 0.5)
        label_axes(self.figure, y_label=heading)

    def clear(self) -> None:
        self.runs.clear()
        clear(self._best, self._failed, self._ends)


class FrontPlot(_RunsPlot):
    """The second objective is across and the first is up, as in the trade-off."""

    def __init__(self, name: str = "front") -> None:
        super().__init__(name, "across", "value")
        plot, xy = self.figure, ("across", "value")
        self._front = empty_source(*xy, name=f"{name}-pareto")
        self._designs = empty_source(*xy, name=f"{name}-designs")
        plot.step(*xy, source=self._front, mode="before", line_width=1.5, **INK)
        plot.scatter(*xy, source=self._front, marker="square", size=8, color=GREEN)
        plot.scatter(*xy, source=self._designs, **PROPOSED)

    def show(
        self,
        values: Array,
        masks: tuple[Mask, Mask],
        front: Indices,
        labels: Sequence[str],
        headings: Sequence[str],
    ) -> None:
        """`masks` say which rows are done and feasible. `front` begins with the first's best."""
        rows = np.flatnonzero(masks[0])
        rows = np.union1d(rows[thin(*values[rows].T)], front)
        value, across = values[rows].T.copy()
        self._write(rows, labels, masks[1][rows], across=across, value=value)
        write_rows(self._front, values[front, ::-1])
        label_axes(self.figure, *headings[::-1])

    def mark(self, designs: Array) -> None:
        """A diamond for each row of the two objectives' predictions."""
        write_rows(self._designs, np.reshape(designs, (-1, 2))[:, ::-1])

    def clear(self) -> None:
        self.runs.clear()
        clear(self._front, self._designs)


class OutcomePlot(_RunsPlot):
    def __init__(self, name: str = "outcome") -> None:
        super().__init__(name, "actual", "predicted")
        plot = self.figure
        short_ticks(*plot.axis, digits=12)
        plot.xaxis.ticker.desired_num_ticks = 3  # Close results have long labels.
        self._intervals = empty_source("actual", "lower", "upper", name=f"{name}-intervals")
        plot.segment("actual", "lower", "actual", "upper", source=self._intervals, color=BLUE)
        on_line = [
            plot.scatter(column, column, source=self._intervals, alpha=0)
            for column in self._intervals.data
        ]
        plot.add_layout(Slope(gradient=1, y_intercept=0, line_color=GREY, line_dash="dashed"))
        # Both axes span the chosen batch: a late one would be one dot on the scale of the first.
        plot.x_range.renderers = plot.y_range.renderers = on_line

    def show(
        self, rows: Indices, numbers: Array, chosen: Mask, labels: Sequence[str], heading: str
    ) -> None:
        """A row of `numbers` per run: its actual value, then the prediction and its two ends."""
        known = np.isfinite(numbers).all(axis=1)
        actual, predicted = numbers[known, :2].T.copy()
        self._write(rows[known], labels, chosen[known], actual=actual, predicted=predicted)
        write_rows(self._intervals, numbers[known & chosen][:, [0, 2, 3]])
        label_axes(self.figure, f"Actual {heading}", "Predicted")
