"""Runs coloured by a column, with the bars that explain the colours."""

import numpy as np
from bokeh.models import (
    BasicTicker,
    ColorBar,
    CustomJSTransform,
    FixedTicker,
    LinearColorMapper,
    PlainText,
)
from bokeh.palettes import Viridis256, linear_palette

from ridge_explorer.data.colouring import Colouring
from ridge_explorer.plots.canvas import GREY, MARKERS, SERIES
from ridge_explorer.plots.weights import short_names

_PALETTE = Viridis256[36:]  # The darkest would vanish on a dark page.
_LEVEL_COLOURS, _SIGNS = (*SERIES, "#d55e00", "#56b4e9", "#b8a800"), "●▲■◆"


class Shading:
    """`colour` and `marker` are for glyphs whose source has the colouring's values as "shade"."""

    def __init__(self) -> None:
        self._mapper = LinearColorMapper(palette=_PALETTE, low=0, high=1, nan_color=GREY)
        by_level = CustomJSTransform(
            args={"markers": MARKERS},
            v_func="return Array.from(xs, (k) => markers[k % markers.length] ?? markers[0])",
        )
        self.colour = {"field": "shade", "transform": self._mapper}
        self.marker = {"field": "shade", "transform": by_level}
        self._bars: list[ColorBar] = []
        self._shown: object = None

    def new_bar(self) -> ColorBar:
        self._bars.append(ColorBar(color_mapper=self._mapper, width=9, padding=4))
        self._shown = None
        return self._bars[-1]

    def show(self, colouring: Colouring) -> None:
        levels, known = colouring.levels, colouring.values[np.isfinite(colouring.values)]
        low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
        self._mapper.update(low=-0.5 if levels else low, high=len(levels) - 0.5 if levels else high)
        if self._shown == (colouring.title, levels):
            return
        self._shown, count = (colouring.title, levels), len(levels)
        distinct = _LEVEL_COLOURS[:count] if count <= 7 else linear_palette(_PALETTE, count)
        self._mapper.palette = distinct or _PALETTE
        names = short_names(levels, np.arange(count))
        for bar in self._bars:
            bar.update(
                title=PlainText(text=colouring.title),
                ticker=FixedTicker(ticks=list(range(count))) if levels else BasicTicker(),
                major_label_overrides={
                    k: PlainText(text=f"{_SIGNS[k % len(_SIGNS)]} {name}")
                    for k, name in enumerate(names)
                },
            )
