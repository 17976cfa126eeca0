"""Figure 1 of the paper, with the function and its shadow at the chosen angle."""

import numpy as np
from bokeh.models import CustomJS, FixedTicker

from ridge_explorer.experiments.sweep import ALONG, CLOUD, Sweep
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import ACTIVE, BLUE, GREEN, INK, ORANGE, PINK, new_figure
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.lessons.traces import Field, Trace, legend_above
from ridge_explorer.plots.sources import empty_source

_TURN = """
const angle = Math.round(Math.atan2(cb_obj.y, cb_obj.x) * 180 / Math.PI)
if (Number.isFinite(angle)) span.location = (angle + 180) % 180
"""


class ErrorPlot:
    """R between two angles, with the active direction's basin shaded on request."""

    def __init__(self, name: str, ticks: range, *, basin: bool, legend: bool) -> None:
        self._ends, self._shaded, margin = (ticks[0], ticks[-1]), basin, ticks.step / 6
        ranges = {"x_range": (ticks[0] - margin, ticks[-1] + margin), "y_range": (0, 1)}
        plot = self.figure = new_figure(name, "Angle α in degrees", "Error R", **ranges)
        plot.xaxis.ticker = plot.xgrid.ticker = FixedTicker(ticks=list(ticks))
        plot.xaxis.major_label_overrides = {90: "90 (π/2)"}
        plot.yaxis.ticker.desired_num_ticks = 4
        self._curve = Trace(plot).line(color=BLUE)
        self._basin = empty_source("left", "right")
        shade = {"fill_color": ACTIVE, "fill_alpha": 0.15, "line_color": None}
        plot.vstrip("left", "right", source=self._basin, **shade)
        self._trail = Trace(plot).line(color=PINK, line_width=7, alpha=0.8)
        self._active = Trace(plot, "active direction" * legend)
        self._active.dots(marker="triangle", size=17, color=ACTIVE)
        self._best = Trace(plot, "true optimum" * legend).dots(marker="star", size=13, color=GREEN)
        self._here = Trace(plot).dots(color=ORANGE, size=9)
        if legend:
            legend_above(plot)
        self.divider = Divider(plot, "Error against angle. Arrow keys turn the direction.")

    def show(self, sweep: Sweep) -> None:
        self._curve.set(sweep.angles, sweep.errors)
        seen = sweep.errors[(sweep.angles >= self._ends[0]) & (sweep.angles <= self._ends[1])]
        margin = 0.12 * (np.ptp(seen) if sweep.has_direction else seen.max())
        self.figure.y_range.update(start=seen.min() - margin, end=seen.max() + margin)
        shown = int(sweep.has_direction)
        self._active.set([sweep.active] * shown, [sweep.error(sweep.active)] * shown)
        self._best.set([sweep.optimum] * shown, [sweep.errors.min()] * shown)
        edges = np.flatnonzero(np.diff(sweep.basin & self._shaded, prepend=False, append=False))
        left, right = sweep.angles[edges[::2]], sweep.angles[edges[1::2] - 1]
        self._basin.data = {"left": left, "right": right}

    def turn(self, sweep: Sweep, angle: int, trail: Array) -> None:
        """`trail` holds the angles of a descent. Its line breaks where 0° meets 180°."""
        errors = np.interp(trail, sweep.angles, sweep.errors)
        errors[np.abs(np.diff(trail, prepend=trail[:1])) > 90] = np.nan
        self._trail.set(trail, errors)
        self._here.set([angle], [sweep.error(angle)])
        self.divider.place(angle, 0, 180)


class SweepPlots:
    """The figures `plane` and `shadow`, and `errors`. A drag on `plane` moves the first divider.

    With `trap`, a second error plot looks closely at 90°.
    """

    def __init__(self, name: str, half_width: float, trap: bool) -> None:
        self._half_width = half_width
        self.errors = [ErrorPlot(f"{name}-error", range(0, 181, 30), basin=trap, legend=True)]
        if trap:
            self.errors += [ErrorPlot(f"{name}-trap", range(81, 100, 3), basin=True, legend=False)]
        self._build_plane(name)
        self.shadow = new_figure(
            f"{name}-shadow", "x₁ cos α + x₂ sin α", "f", x_range=(-3, 3), y_range=(0, 1)
        )
        self._cloud = Trace(self.shadow, name=f"{name}-cloud").dots(size=4, color=BLUE, alpha=0.6)
        self._mean = Trace(self.shadow).line(**INK)

    def _build_plane(self, name: str) -> None:
        plot = self.plane = new_figure(f"{name}-plane", "x₁", "x₂", match_aspect=True)
        wide, high = 4 * self._half_width, 1.5 * self._half_width
        self._axes = np.meshgrid(np.linspace(-wide, wide, 240), np.linspace(-high, high, 200))
        self._field = Field(plot, (-wide, wide), (-high, high))
        dial = plot.circle(
            0, 0, self._half_width, fill_color=None, line_color="white", line_alpha=0.5
        )
        plot.x_range.renderers = plot.y_range.renderers = [dial]
        self._active_line = Trace(plot).line(color="white", line_width=5)
        self._active_line.line(color=ACTIVE, line_width=3, line_dash="dashed")
        self._direction = Trace(plot).line(color="black", line_width=7)
        self._direction.line(color=ORANGE, line_width=4).dots(color=ORANGE, size=13)
        turn = CustomJS(args={"span": self.errors[0].divider.span}, code=_TURN)
        for event in ("panstart", "pan", "panend", "tap"):
            plot.js_on_event(event, turn)
        plot.stylesheets = [".bk-Canvas { cursor: grab; }"]

    def show(self, sweep: Sweep) -> None:
        self._field.set(sweep.function(*self._axes))
        self._active_line.set(*self._diameter(sweep.active)[:, : 2 * sweep.has_direction])
        values = sweep.function(*CLOUD.T)
        margin = 0.05 * np.ptp(values)
        self.shadow.y_range.update(start=values.min() - margin, end=values.max() + margin)
        for plot in self.errors:
            plot.show(sweep)

    def turn(self, sweep: Sweep, angle: int, trail: Array) -> None:
        along, values, mean = sweep.shadow(angle)
        self._cloud.set(along, values)
        self._mean.set(ALONG, mean)
        self._direction.set(*self._diameter(angle))
        for plot in self.errors:
            plot.turn(sweep, angle, trail)

    def _diameter(self, angle: float) -> Array:
        alpha = np.radians(angle)
        return np.outer([np.cos(alpha), np.sin(alpha)], [-self._half_width, self._half_width])
