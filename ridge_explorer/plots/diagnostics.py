"""Held-out error against the model order, and against the number of runs."""

from collections.abc import Sequence

import holoviews as hv
import numpy as np

from ridge_explorer.plots.canvas import BLUE, ORANGE, Figure, short_ticks
from ridge_explorer.plots.holo import rendered
from ridge_explorer.surrogate.diagnostics import CurvePoint, OrderError, simplest_adequate


def error_map(cells: Sequence[OrderError], scale: float) -> Figure:
    """A cell per n and degree, centred on those numbers, with the simplest adequate one framed.

    Errors are relative to `scale`, and are written in the output's units.
    """

    def square(cell: OrderError, half: float) -> tuple[float, ...]:
        return cell.degree - half, cell.dimension - half, cell.degree + half, cell.dimension + half

    shades = np.log(np.clip([cell.error for cell in cells], 1e-3, 1))
    shades = (shades - shades.min()) / (np.ptp(shades) or 1)
    pairs = list(zip(cells, shades, strict=True))
    tiles = hv.Rectangles(
        [(*square(c, 0.5), c.error, s) for c, s in pairs], vdims=["error", "shade"]
    )
    numbers = hv.Labels(
        [
            (c.degree, c.dimension, f"{scale * c.error:.3g}", "white" if s > 0.4 else "black")
            for c, s in pairs
        ],
        vdims=["text", "ink"],
    )
    frame = hv.Rectangles([square(simplest_adequate(cells), 0.44)])
    overlay = (
        tiles.opts(color="shade", cmap="viridis_r", clim=(0, 1), line_color=None, default_tools=[])
        * frame.opts(fill_alpha=0, line_color="#d55e00", line_width=4, default_tools=[])
        * numbers.opts(text_color="ink", text_font_size="12px", default_tools=[])
    )
    ticks = {
        "xticks": sorted({c.degree for c in cells}),
        "yticks": sorted({c.dimension for c in cells}),
    }
    return rendered(overlay.opts(padding=0, **ticks), "error-map", "Degree", "Directions n")


def learning_plot(curve: Sequence[CurvePoint], scale: float) -> Figure:
    points = [(point.n_runs, scale * max(point.error, 1e-16)) for point in curve]
    errors = [error for _, error in points]
    line = hv.Curve(points, "runs", "error").opts(color=BLUE, default_tools=[])
    dots = hv.Scatter(points, "runs", "error").opts(color=ORANGE, size=8, default_tools=[])
    axes = {
        "logx": True,
        "xlim": (points[0][0] / 1.2, points[-1][0] * 1.2),
        "ylim": (0, 1.1 * max(errors)),
        "xticks": [(n, f"{n:,}") for n, _ in points],
    }
    overlay = (line * dots).opts(show_grid=True, **axes)
    plot = rendered(overlay, "learning-curve", "Training runs", "Held-out error")
    short_ticks(plot.yaxis[0])
    return plot
