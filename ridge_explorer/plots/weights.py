"""How much each input counts in each direction."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import FactorRange, HoverTool, Range1d

from ridge_explorer.numerics.arrays import Indices
from ridge_explorer.plots.canvas import MARKERS, SERIES, new_figure
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.subspace.estimate import SubspaceEstimate

_MOST_INPUTS, _LONGEST_NAME = 30, 14


class WeightsPlot:
    """Up to four directions at once, as stems with the bootstrap range as a wide bar."""

    def __init__(self, name: str = "weights") -> None:
        plot = self.figure = new_figure(
            name, "", "Weight", x_range=FactorRange(), y_range=Range1d(-1, 1)
        )
        plot.xaxis.major_label_orientation = 1.1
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
        ticks = short_names(names, inputs)
        if self.figure.x_range.factors != ticks:
            self.figure.x_range.factors = ticks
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
        key = ", ".join(
            f"{sign}\N{NO-BREAK SPACE}{k + 1}" for sign, k in zip("●▲■◆", directions, strict=False)
        )
        cut = f" The {len(inputs)} largest of {m} are drawn." if len(inputs) < m else ""
        return (
            f"Direction {directions.start + 1} leans most on {', '.join(top)}. "
            f"Direction markers: {key}.{cut}"
        )

    def clear(self) -> None:
        clear(self.source)
        self.figure.x_range.factors = []


def short_names(names: Sequence[str], inputs: Indices, longest: int = _LONGEST_NAME) -> list[str]:
    """Names short enough for an axis. Two that would then look alike get their numbers."""
    short = [
        name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"
        for name in (names[i] for i in inputs)
    ]
    return [
        s if short.count(s) == 1 else f"{s} ({i + 1})" for s, i in zip(short, inputs, strict=True)
    ]
