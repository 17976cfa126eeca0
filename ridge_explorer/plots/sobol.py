"""Which inputs matter: their Sobol indices, and the strongest pairs."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import FactorRange, HoverTool, Legend, NumeralTickFormatter, Range1d

from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.plots.canvas import BLUE, GREY, INK, Figure, new_figure
from ridge_explorer.plots.names import short_names
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.sensitivity.result import LEVEL, Sensitivity, share

_FEWEST_ROWS, _LETTERS, _MOST_LONG_PAIRS = 4, 24, 5
_INDICES = ("first", "first_lower", "first_upper", "total", "total_lower", "total_upper")


class SobolPlot:
    """The `most` largest total indices as pale bars, each with its first-order index inside.

    `drawn` holds the inputs' positions from the bottom up, so a click at height y is on
    `drawn[int(y)]`. A group's first input stands for it.
    """

    def __init__(self, name: str = "sobol", most: int = 10) -> None:
        plot = self.figure = _bar_figure(name, "Share of the variance")
        self._most = most
        self.drawn: Indices = np.arange(0)
        self.source = empty_source("tick", "above", "below", "input", *_INDICES, "colour", "hatch")
        common = {"source": self.source, "color": "colour", "hatch_pattern": "hatch"}
        total = plot.hbar("tick", 0.8, "total", fill_alpha=0.3, hatch_color=GREY, **common)
        first = plot.hbar("below", 0.4, "first", hatch_color="white", **common)
        ranges = [
            plot.segment(f"{kind}_lower", y, f"{kind}_upper", y, source=self.source, **INK)
            for kind, y in (("total", "above"), ("first", "below"))
        ]
        items = [("total", [total]), ("first-order", [first]), (f"{LEVEL:.0%} range", ranges)]
        look = {"padding": 0, "margin": 3, "spacing": 10, "glyph_height": 12, "label_height": 12}
        legend = Legend(items=items, orientation="horizontal", location="right", **look)
        plot.add_layout(legend, "above")
        # Bokeh raises if a legend draws a glyph whose colours go by an empty source.
        self._legend, self._items, legend.items = legend, list(legend.items), []
        tips = [("Input", "@input")] + [
            (title, f"@{kind}{{0.0%}} (@{kind}_lower{{0.0%}} to @{kind}_upper{{0.0%}})")
            for title, kind in (("Total", "total"), ("First-order", "first"))
        ]
        plot.add_tools(HoverTool(renderers=[total], tooltips=tips, visible=False))

    def show(self, found: Sensitivity, frozen: Mask | None = None) -> str:
        """Draw the bars, and rank the inputs in words. Those of `frozen` (m,) are hatched."""
        ranking = found.ranking
        inputs = self.drawn = ranking[: self._most][::-1]
        held = [frozen is not None and frozen[list(found.group_of(k))].all() for k in inputs]
        ticks = self.figure.y_range.factors = input_ticks(found, inputs)
        numbers = np.column_stack([found.first, found.first_range, found.total, found.total_range])
        self.source.data = dict(zip(_INDICES, numbers[inputs].T.copy(), strict=True)) | {
            "tick": ticks,
            "above": [(tick, 0.2) for tick in ticks],
            "below": [(tick, -0.2) for tick in ticks],
            "input": [found.label(k) for k in inputs],
            "colour": [GREY if is_held or found.poor else BLUE for is_held in held],
            "hatch": ["/" if is_held else " " for is_held in held],
        }
        self._legend.items = self._items
        self.figure.x_range.end = 1.03 * numbers[inputs].max() or 1.0
        cut = f" The {len(inputs)} largest of {len(ranking):,} are drawn."
        return found.summary(3) + cut * (len(inputs) < len(ranking))

    def clear(self) -> None:
        self._legend.items = []
        clear(self.source)
        self.figure.y_range.factors, self.drawn = [], np.arange(0)


class _Bars:
    """Shares of a variance, listed from the bottom up. `tips` name a bar and its share."""

    def __init__(self, name: str, *tips: str) -> None:
        plot = self.figure = _bar_figure(name, "Share of the variance")
        self.source = empty_source("tick", "name", "share", "colour")
        bars = plot.hbar("tick", 0.7, "share", source=self.source, color="colour")
        tooltips = list(zip(tips, ("@name", "@share{0.0%}"), strict=True))
        plot.add_tools(HoverTool(renderers=[bars], tooltips=tooltips, visible=False))

    def _draw(self, ticks: list[str], names: list[str], shares: list[float], colour: str) -> None:
        blank = [" " * k for k in range(_FEWEST_ROWS - len(ticks))]  # A lone bar stays slim.
        self.figure.y_range.factors = blank + ticks
        colours = [colour] * len(ticks)
        self.source.data = {"tick": ticks, "name": names, "share": shares, "colour": colours}
        self.figure.x_range.end = max(1.05 * max(shares, default=0), 0.05)

    def clear(self) -> None:
        clear(self.source)
        self.figure.y_range.factors = []


class PairsPlot(_Bars):
    """Second-order indices: what two inputs do together, beyond what each does on its own."""

    def __init__(self, name: str = "pairs") -> None:
        super().__init__(name, "Pair", "Second-order index")

    def show(self, found: Sensitivity) -> str:
        pairs = found.pairs[::-1] if found.ranked else ()
        inputs = np.unique([pair.inputs for pair in pairs]).astype(np.intp)
        short = dict(zip(inputs.tolist(), input_ticks(found, inputs), strict=True))
        long = max(map(len, short.values()), default=0) > _LETTERS // 2
        pairs, times = (pairs[-_MOST_LONG_PAIRS:], " ×\n") if long else (pairs, " × ")
        ticks = [times.join(short[k] for k in pair.inputs) for pair in pairs]
        names = [" × ".join(map(found.label, pair.inputs)) for pair in pairs]
        self._draw(ticks, names, [pair.index for pair in pairs], GREY if found.poor else BLUE)
        if not found.ranked:
            return found.summary()
        sentence = f"Interactions cause {share(found.interaction)} of the variance"
        if not pairs:
            return f"{sentence}, and no pair stands out.{found.warning}"
        strongest = f"{names[-1]}, with {share(pairs[-1].index)}"
        return f"{sentence}. The strongest pair is {strongest}.{found.warning}"


class SharesPlot(_Bars):
    """The `most` largest of some inputs' shares of a variance."""

    def __init__(self, name: str, most: int = 10) -> None:
        super().__init__(name, "Input", "Share")
        self._most = most

    def show(self, names: Sequence[str], shares: Array) -> None:
        drawn = np.argsort(-shares, kind="stable")[: self._most][::-1]
        ticks = short_names(names, drawn, _LETTERS)
        self._draw(ticks, [names[k] for k in drawn], shares[drawn].tolist(), BLUE)


def input_ticks(found: Sensitivity, inputs: Indices) -> list[str]:
    """Short names for an axis. A group is its first input and a count."""
    others = [len(found.group_of(k)) - 1 for k in inputs]
    names = zip(short_names(found.names, inputs, _LETTERS), others, strict=True)
    return [f"{name} + {count} more" if count else name for name, count in names]


def _bar_figure(name: str, x_label: str) -> Figure:
    plot = new_figure(name, x_label, x_range=Range1d(0, 1), y_range=FactorRange())
    plot.xaxis.formatter, plot.ygrid.visible = NumeralTickFormatter(format="0.[0]%"), False
    plot.xaxis.ticker.desired_num_ticks, plot.yaxis.major_tick_out = 4, 0
    return plot
