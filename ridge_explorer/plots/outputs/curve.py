"""A curve's prediction, its modes, and its sensitivity along its axis."""

import numpy as np
from bokeh.models import HoverTool, LegendItem, NumeralTickFormatter, Range1d

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import (
    DASHES,
    GREY,
    MORE_SERIES,
    Figure,
    label_axes,
    legend_above,
    new_figure,
    short_ticks,
)
from ridge_explorer.plots.design.maps import CURRENT
from ridge_explorer.plots.names import short_names
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.plots.spectrum import percent
from ridge_explorer.sensitivity.along import SensitivityAlong, spaced
from ridge_explorer.sensitivity.result import NEGLIGIBLE, share
from ridge_explorer.surrogate.curves.modes import Modes

_MOST_POSITIONS, _MOST_MODES, _NAMED = 1_000, 4, 3


class PredictedCurve:
    """The curve and its band are an overlay on fixed axes, so a drag repaints nothing else."""

    def __init__(self, name: str) -> None:
        plot = self.figure = new_figure(name, x_range=Range1d(), y_range=Range1d())
        self._runs = empty_source("x", "least", "mean", "most")
        self._curve = empty_source("x", "predicted", "lower", "upper", name=f"{name}-band")
        plot.varea("x", "least", "most", source=self._runs, color=GREY, alpha=0.15)
        plot.line("x", "mean", source=self._runs, color=GREY, line_dash="dashed")
        look = {"source": self._curve, "color": CURRENT, "level": "overlay"}
        plot.varea("x", "lower", "upper", alpha=0.3, **look)
        plot.line("x", "predicted", line_width=2.5, **look)
        short_ticks(*plot.axis)
        self._places, self._extent, self._inverted = np.arange(0), np.zeros(2), False

    def frame(self, positions: Array, curves: Array, axis: str, label: str, inverted: bool) -> None:
        """The runs' range and mean. An `inverted` axis has its least value at the top."""
        self._places, self._inverted = spaced(len(positions), _MOST_POSITIONS), inverted
        x, some = positions[self._places], curves[:, self._places]
        least, most = some.min(axis=0), some.max(axis=0)
        self._runs.data = {"x": x, "least": least, "mean": some.mean(axis=0), "most": most}
        clear(self._curve)
        margin = 0.02 * (x[-1] - x[0])
        self.figure.x_range.update(start=x[0] - margin, end=x[-1] + margin)
        self._extent = np.array([least.min(), most.max()])
        self._hold(self._extent)
        label_axes(self.figure, axis, label)

    def show(self, predicted: Array, lower: Array, upper: Array) -> None:
        parts = {"predicted": predicted, "lower": lower, "upper": upper}
        shown = {key: values[self._places] for key, values in parts.items()}
        if len(self._curve.data["x"]):
            self._curve.data.update(shown)
        else:
            self._curve.data = {"x": self._runs.data["x"], **shown}
        self._hold(np.append(self._extent, shown["predicted"]))

    def clear(self) -> None:
        clear(self._runs, self._curve)

    def _hold(self, values: Array) -> None:
        """The axis grows by quarters of the runs' range, so it seldom has to move."""
        span = np.ptp(self._extent) or abs(self._extent[0]) or 1.0
        beyond = np.array([-1, 1]) * ([np.nanmin(values), np.nanmax(values)] - self._extent) / span
        ends = self._extent + np.array([-1, 1]) * span * (0.08 + np.ceil(4 * (beyond - 0.08)) / 4)
        start, end = ends[::-1] if self._inverted else ends
        self.figure.y_range.update(start=float(start), end=float(end))


class NamedLines:
    """A few lines that differ in colour and in dashes, under a legend `room` characters wide."""

    def __init__(
        self, plot: Figure, name: str, count: int, width: float = 2.2, room: int = 40
    ) -> None:
        self._room = room
        self.sources = [empty_source("x", "y", name=f"{name}-{k + 1}") for k in range(count)]
        styles = zip(self.sources, MORE_SERIES, DASHES, strict=False)
        self.lines = [
            plot.line("x", "y", source=source, color=colour, line_dash=dash, line_width=width)
            for source, colour, dash in styles
        ]
        items = [LegendItem(label="", renderers=[line], visible=False) for line in self.lines]
        self._legend = legend_above(plot, items)

    def show(self, lines: list[tuple[str, Array, Array]]) -> None:
        names = short_names([name for name, *_ in lines], range(len(lines)), self._room // 2 - 6)
        longest = max(map(len, names), default=0)
        self._legend.ncols = min(max(self._room // (longest + 5), 2), 4)
        for k, (item, source) in enumerate(zip(self._legend.items, self.sources, strict=True)):
            item.update(visible=k < len(lines), label={"value": names[k] if k < len(lines) else ""})
            x, y = lines[k][1:] if k < len(lines) else ([], [])
            source.data = {"x": x, "y": y}

    def hover(self, plot: Figure, label: str, style: str) -> None:
        tips = [("At", "@x"), (label, f"@y{{{style}}}")]
        plot.add_tools(HoverTool(renderers=self.lines, tooltips=tips, visible=False))


class ModesPlot:
    def __init__(self, name: str = "modes") -> None:
        plot = self.figure = new_figure(name, y_label="Change")
        self._lines = NamedLines(plot, name, _MOST_MODES)
        short_ticks(*plot.axis)

    def show(self, modes: Modes, positions: Array, axis: str) -> str:
        places, count = spaced(len(positions), _MOST_POSITIONS), modes.enough(0.99)
        changes = (modes.sizes[:, None] * modes.shapes[:, places])[: min(count + 1, _MOST_MODES)]
        names = (f"{k}: {percent(part)}" for k, part in enumerate(modes.shares, 1))
        self._lines.show([(n, positions[places], y) for n, y in zip(names, changes, strict=False)])
        label_axes(self.figure, axis)
        if not modes.sizes.any():
            return "The curve is the same in every run."
        hold = "1 mode holds" if count == 1 else f"{count} modes hold"
        return f"{hold} {percent(modes.shares[:count].sum())} of the variation between runs."

    def clear(self) -> None:
        self._lines.show([])


class AlongPlot:
    def __init__(self, name: str = "along") -> None:
        plot = self.figure = new_figure(name, "", "Total index", y_range=Range1d(-0.02, 1.03))
        self._lines = NamedLines(plot, name, len(MORE_SERIES))
        self._lines.hover(plot, "Total index", "0.0%")
        plot.yaxis.formatter = NumeralTickFormatter(format="0%")
        short_ticks(plot.xaxis[0])

    def show(self, found: SensitivityAlong, positions: Array, axis: str) -> str:
        peaks = np.nan_to_num(found.total).max(axis=1)
        matter = [k for k in found.ranking if peaks[k] >= NEGLIGIBLE]
        overall = found.overall(found.total)
        named = sorted(matter, key=lambda k: -overall[k])[:_NAMED]
        matter = [*named, *(k for k in matter if k not in named)]
        drawn, x = matter[: len(self._lines.lines)], positions[found.places]
        self._lines.show([(found.label(k), x, found.total[k]) for k in drawn])
        label_axes(self.figure, axis)
        rest = matter[len(drawn) :]
        others = (
            f" No undrawn input passes {share(peaks[rest].max())} at any place." if rest else ""
        )
        return found.summary(_NAMED) + others

    def clear(self) -> None:
        self._lines.show([])
