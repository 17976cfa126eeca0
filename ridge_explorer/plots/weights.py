"""How much each input counts in each direction."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import FactorRange, HoverTool, Range1d

from ridge_explorer.plots.canvas import MARKERS, SERIES, new_figure
from ridge_explorer.plots.names import short_names
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.subspace.estimate import SubspaceEstimate

_MOST_INPUTS, _ROOM = 30, 36


class WeightsPlot:
    """Up to four directions at once, as stems with the bootstrap range as a wide bar."""

    def __init__(self, name: str = "weights") -> None:
        plot = self.figure = new_figure(
            name, "", "Weight", x_range=FactorRange(), y_range=Range1d(-1, 1)
        )
        plot.xaxis.update(
            major_label_text_font_size="11px", major_tick_out=3, major_label_standoff=2
        )
        plot.yaxis.ticker.desired_num_ticks = 4
        plot.xgrid.visible = False
        columns = ("tick", "input", "direction", "weight", "min", "max", "colour", "marker")
        self.source = empty_source(*columns)
        common = {"source": self.source, "color": "colour"}
        plot.segment("tick", 0, "tick", "weight", **common)
        plot.segment("tick", "min", "tick", "max", line_width=7, alpha=0.35, **common)
        dots = plot.scatter("tick", "weight", marker="marker", size=7, **common)
        tips = [
            ("Input", "@input"),
            ("Direction", "@direction"),
            ("Weight", "@weight{0.000} (@min{0.000} to @max{0.000})"),
        ]
        plot.add_tools(HoverTool(renderers=[dots], tooltips=tips, visible=False))

    def show(self, estimate: SubspaceEstimate, names: Sequence[str], directions: range) -> str:
        """Draw these directions, counted from 0, and say what the plot shows."""
        vectors, m = estimate.eigenvectors, len(names)
        inputs = np.sort(np.argsort(-np.abs(vectors[:, directions]).max(axis=1))[:_MOST_INPUTS])
        angle, letters = _slant(len(inputs), max(map(len, names)))
        ticks = short_names(names, inputs, letters)
        if self.figure.x_range.factors != ticks:
            self.figure.x_range.factors, self.figure.xaxis.major_label_orientation = ticks, angle
        ranges = np.repeat(vectors[inputs][:, directions, None], 2, axis=-1)
        known = estimate.weight_range[inputs, directions.start : directions.stop]
        ranges[:, : known.shape[1]] = known
        shifts = 0.2 * (np.arange(len(directions)) - (len(directions) - 1) / 2)
        self.source.data = {
            "tick": [(tick, shift) for tick in ticks for shift in shifts.tolist()],
            "input": [names[i] for i in inputs for _ in directions],
            "direction": [k + 1 for k in directions] * len(inputs),
            "weight": vectors[inputs][:, directions].ravel(),
            "min": ranges[..., 0].ravel(),
            "max": ranges[..., 1].ravel(),
            "colour": list(SERIES[: len(directions)]) * len(inputs),
            "marker": list(MARKERS[: len(directions)]) * len(inputs),
        }
        half_width = 0.25 * np.ceil(np.abs(ranges).max() / 0.25) + 0.05
        self.figure.y_range.update(start=-half_width, end=half_width)
        sizes = np.abs(vectors[:, directions.start])
        top = [names[i] for i in np.argsort(-sizes)[:3] if sizes[i] > sizes.max() / 5]
        key = ",\N{NO-BREAK SPACE}".join(
            f"{sign}\N{NO-BREAK SPACE}{k + 1}" for sign, k in zip("●▲■◆", directions, strict=False)
        )
        cut = f" The {len(inputs)} largest of {m} are drawn." if len(inputs) < m else ""
        markers = f" Directions:\N{NO-BREAK SPACE}{key}." * (len(directions) > 1)
        return f"Direction {directions.start + 1} leans most on {', '.join(top)}.{markers}{cut}"

    def clear(self) -> None:
        clear(self.source)
        self.figure.x_range.factors = []


def _slant(n_ticks: int, longest: int) -> tuple[float, int]:
    """The least angle at which names clear each other, and how many letters then fit."""
    if n_ticks * (longest + 1) <= _ROOM:
        return 0.0, longest
    rise = min(max(n_ticks / 19, 0.4), 1.0) if longest > 4 else 1.0
    return float(np.arcsin(rise)), min(max(round(8 / rise), 10), 15)
