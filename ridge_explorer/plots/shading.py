"""Runs coloured by a column, with the bars that explain the colours."""

import numpy as np
from bokeh.models import (
    ColorBar,
    CustomJSTickFormatter,
    CustomJSTransform,
    LinearColorMapper,
    PlainText,
)
from bokeh.palettes import Viridis256, linear_palette

from ridge_explorer.data.colouring import Colouring
from ridge_explorer.plots.canvas import (
    GREY,
    MARKERS,
    MORE_SERIES,
    TICK,
    label_size,
)
from ridge_explorer.plots.names import short_names, wrapped

_PALETTE = Viridis256[36:]  # The darkest would vanish on a dark page.
_LEVEL_COLOURS, _SIGNS = (*MORE_SERIES, "#b8a800"), "●▲■◆"
# A bar does not notice a new ticker or new labels, so its formatter asks the mapper for the levels.
_LEVEL_TICK = 'if (mapper.tags.length) return mapper.tags[tick] ?? ""' + TICK
_MARKER = """
return Array.from(xs, (k) => markers[mapper.tags.length && k % markers.length] ?? markers[0])
"""


class Shading:
    """`colour` and `marker` are for glyphs whose source has the colouring's values as "shade"."""

    def __init__(self, n_bars: int) -> None:
        self._mapper = LinearColorMapper(palette=_PALETTE, low=0, high=1, nan_color=GREY)
        by_level = CustomJSTransform(
            args={"markers": MARKERS, "mapper": self._mapper},
            v_func=_MARKER,
        )
        self.colour = {"field": "shade", "transform": self._mapper}
        self.marker = {"field": "shade", "transform": by_level}
        ticks = CustomJSTickFormatter(code=_LEVEL_TICK, args={"mapper": self._mapper, "digits": 6})
        look = {"color_mapper": self._mapper, "formatter": ticks, "width": 9, "padding": 4}
        self.bars = [ColorBar(**look) for _ in range(n_bars)]
        self._shown: object = None

    def show(self, colouring: Colouring) -> None:
        levels, known = colouring.levels, colouring.values[np.isfinite(colouring.values)]
        count, (low, high) = len(levels), (known.min(), known.max()) if len(known) else (0.0, 1.0)
        if self._shown != (colouring.title, levels):
            self._shown, names = (colouring.title, levels), short_names(levels, np.arange(count))
            few = count <= len(_LEVEL_COLOURS)
            self._mapper.update(
                tags=[f"{_SIGNS[k % len(_SIGNS)]} {name}" for k, name in enumerate(names)],
                palette=(_LEVEL_COLOURS[:count] if few else linear_palette(_PALETTE, count))
                or _PALETTE,
            )
            title = wrapped(colouring.title, 12)
            for bar in self.bars:
                bar.update(title=PlainText(text=title), title_text_font_size=label_size(title))
        self._mapper.update(low=-0.5 if levels else low, high=count - 0.5 if levels else high)
