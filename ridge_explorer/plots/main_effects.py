"""Main-effect curves side by side, each over its own input's physical range."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import FixedTicker, HoverTool, LinearAxis, PlainText, Range1d

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.canvas import BLUE, GREY, label_axes, new_figure, short_ticks
from ridge_explorer.plots.names import short_names
from ridge_explorer.plots.sources import clear, empty_source
from ridge_explorer.sensitivity.result import MainEffect, Sensitivity

_MARGIN, _TICKS, _SLACK, _CHARACTERS = 0.07, (0.2, 0.8), 0.08, 44
_MOST_LEVELS, _LEVEL_LETTERS = 4, 9


class MainEffectsPlot:
    """Up to `most` panels that share the output's axis, so that their heights compare."""

    def __init__(self, name: str = "main-effects", most: int = 4) -> None:
        plot = self.figure = new_figure(name, x_range=Range1d(0, 1))
        self._most = most
        self._curves = empty_source("place", "mean")
        self._bands = empty_source("place", "ends")
        self.source = empty_source(
            "input", "at", "x", "mean", "lower", "upper", "place", "solid", "colour"
        )
        # Bokeh's `patches` and `multi_line` raise if new axes force a repaint as their rows shrink.
        self._band = plot.patch("place", "ends", source=self._bands, alpha=0.25, line_width=0).glyph
        self._curve = plot.line("place", "mean", source=self._curves, line_width=2).glyph
        dots = plot.scatter(
            "place", "mean", source=self.source, size=7, color="colour", alpha="solid"
        )
        tips = [
            ("Input", "@input = @at"),
            ("Mean output", "@mean{%.4g} (@lower{%.4g} to @upper{%.4g})"),
        ]
        formats = dict.fromkeys(("@mean", "@lower", "@upper"), "printf")
        hover = {"tooltips": tips, "formatters": formats, "mode": "vline", "visible": False}
        plot.add_tools(HoverTool(renderers=[dots], **hover))
        short_ticks(plot.yaxis[0], digits=12)
        self._values, self._names = plot.xaxis[0], LinearAxis(major_tick_out=0, axis_line_alpha=0)
        self._names.major_label_text_font_size = "11px"
        plot.add_layout(self._names, "above")
        for part in (self._values, self._names, plot.xgrid[0]):
            part.ticker = FixedTicker(ticks=[])
        plot.xgrid.grid_line_width = 3

    def show(self, found: Sensitivity, label: str, inputs: Sequence[int] | None = None) -> str:
        """Draw these inputs, or else those that matter most, for an output called `label`."""
        chosen = np.array(found.ranking if inputs is None else inputs, np.intp)[: self._most]
        effects = [found.effects[k] for k in chosen]
        places = [panel + _across(effect, effect.x) for panel, effect in enumerate(effects)]
        colour, sizes = GREY if found.poor else BLUE, [len(effect.x) for effect in effects]
        self._band.fill_color = self._curve.line_color = colour
        self._curves.data = {
            "place": _with_gaps(places),
            "mean": _with_gaps([effect.mean for effect in effects]),
        }
        self._bands.data = {
            "place": _with_gaps([np.r_[place, place[::-1]] for place in places]),
            "ends": _with_gaps([np.r_[effect.lower, effect.upper[::-1]] for effect in effects]),
        }
        self.source.data = {
            key: np.concatenate([getattr(effect, key) for effect in effects])
            for key in ("x", "mean", "lower", "upper")
        } | {
            "input": np.repeat([found.names[k] for k in chosen], sizes).tolist(),
            "at": [v if isinstance(v, str) else f"{v:.6g}" for e in effects for v in e.values],
            "place": np.concatenate(places),
            "solid": np.repeat([float(effect.discrete) for effect in effects], sizes),
            "colour": [colour] * sum(sizes),
        }
        ticks, width = [_ticks(effect) for effect in effects], _CHARACTERS // len(chosen)
        crowded = any(sum(len(text) + 1 for text in each.values()) > width for each in ticks)
        values = {  # Each of a panel's values then has a line of its own.
            panel + float(_across(effect, np.array(x))): "\n" * line * crowded + text
            for panel, effect in enumerate(effects)
            for line, (x, text) in enumerate(ticks[panel].items())
        }
        self._write_axes(short_names(found.names, chosen, width, 3), values)
        label_axes(self.figure, y_label=f"Mean {label}")
        return _sentence(found, label, int(chosen[0]))

    def clear(self) -> None:
        clear(self.source, self._curves, self._bands)
        self._write_axes([], {})

    def _write_axes(self, names: list[str], values: dict[float, str]) -> None:
        titles = {panel + 0.5: name for panel, name in enumerate(names)}
        for axis, labels in ((self._names, titles), (self._values, values)):
            axis.ticker.ticks = list(labels)
            axis.major_label_overrides = {at: PlainText(text=text) for at, text in labels.items()}
        self.figure.xgrid[0].ticker.ticks = list(range(1, len(names)))
        self.figure.x_range.end = max(1, len(names))


def _scale(effect: MainEffect, x: Array) -> Array:
    return np.log(x) if effect.logarithmic else x


def _with_gaps(pieces: Sequence[Array]) -> Array:
    """One array, in which a NaN tells Bokeh to lift the pen."""
    return np.concatenate([np.r_[piece, np.nan] for piece in pieces])[:-1]


def _across(effect: MainEffect, x: Array) -> Array:
    """Where physical values lie in their panel, from 0 to 1."""
    low, high = _scale(effect, effect.x[[0, -1]])
    shares = (_scale(effect, x) - low) / (high - low) if high > low else np.full_like(x, 0.5)
    return _MARGIN + (1 - 2 * _MARGIN) * shares


def _ticks(effect: MainEffect) -> dict[float, str]:
    if effect.levels:
        shown = len(effect.x) if len(effect.x) <= _MOST_LEVELS else 0
        places = effect.x[:shown].tolist()
        return dict(
            zip(places, short_names(effect.levels, map(int, places), _LEVEL_LETTERS), strict=True)
        )
    return {x: f"{x:.12g}".replace("-", "−") for x in _round_values(effect)}


def _round_values(effect: MainEffect) -> list[float]:
    """The values with the fewest digits near each of `_TICKS`, or the ends of a few levels."""
    if len(effect.x) <= 3:
        return [float(f"{x:.6g}") for x in effect.x[[0, -1]]]
    low, high = _scale(effect, effect.x[[0, -1]])
    wanted = low + (high - low) * np.array(_TICKS)
    values = []
    for x in np.exp(wanted) if effect.logarithmic else wanted:
        zero = [0.0] * (not effect.logarithmic)
        options = np.array(zero + [float(f"{x:.{digits}e}") for digits in range(17)])
        near = np.abs(_across(effect, options) - _across(effect, x)) < _SLACK
        values.append(float(options[near.argmax()]))
    return values


def _sentence(found: Sensitivity, label: str, position: int) -> str:
    if not found.ranked:
        return found.summary()
    mean = found.effects[position].mean
    digits = int(
        np.clip(2 + np.ceil(np.log10(np.abs(mean).max() / (np.ptp(mean) or 1) + 1)), 3, 12)
    )
    return (
        f"On average over the other inputs, {found.label(position)} moves {label} between "
        f"{mean.min():.{digits}g} and {mean.max():.{digits}g}.{found.warning}"
    )
