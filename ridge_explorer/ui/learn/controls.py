"""A lesson's controls. Each value has a word, which stands for it in the page's address."""

from collections.abc import Callable, Mapping
from typing import Any

import panel as pn
import panel_material_ui as mui
import param

from ridge_explorer.ui.wiring import Control, button

_AS_TYPED = {"& .MuiToggleButton-root": {"textTransform": "none", "padding": "3px"}}
_SLIDER = {
    "sizing_mode": "stretch_width",
    "margin": (2, 14),
    "stylesheets": [":host, .bk-slider-title, .bk-clearfix { font-size: 14px; }"],
}
_DRAWS = range(1000)


class Setting(Control):
    """A control whose `words` list every value that it can take."""

    def __init__(self, widget: Any, words: Mapping[str, Any], change: Callable[[], None]) -> None:
        super().__init__(widget, lambda _: change())
        self.words = words

    @property
    def value(self) -> Any:
        return self.widget.value

    @property
    def word(self) -> str:
        return next(word for word, value in self.words.items() if value == self.value)


def slider(label: str, value: int, ends: tuple[int, int], change: Callable[[], None]) -> Setting:
    """Not Material's slider, which sends stale values back when the server moves it fast."""
    widget = pn.widgets.IntSlider(label=label, value=value, start=ends[0], end=ends[1], **_SLIDER)
    widget.param.value.bounds = ends  # Panel would take any number from the browser.
    return Setting(widget, {str(k): k for k in range(ends[0], ends[1] + 1)}, change)


def stepped(
    label: str, value: float, options: Mapping[str, float], change: Callable[[], None]
) -> Setting:
    """A slider over the values of `options`."""
    widget = pn.widgets.DiscreteSlider(label=label, value=value, options=options, **_SLIDER)
    return Setting(widget, {f"{number:g}": number for number in options.values()}, change)


def choice(labels: dict[str, str], change: Callable[[], None]) -> Setting:
    """A row of buttons, with the first one pressed. Its values are the keys of `labels`."""
    widget = mui.RadioButtonGroup(
        options={label: word for word, label in labels.items()},
        value=next(iter(labels)),
        sizing_mode="stretch_width",
        size="small",
        margin=(4, 10),
        sx=_AS_TYPED,
    )
    return Setting(widget, {word: word for word in labels}, change)


class _Count(param.Parameterized):
    value = param.Integer()


def count(value: int, change: Callable[[], None], among: range = _DRAWS) -> Setting:
    """A number with no widget of its own, such as a seed."""
    return Setting(_Count(value=value), {str(k): k for k in among}, change)


def draw_again(label: str, seed: Setting) -> mui.Button:
    return button(label, lambda: seed.widget.param.update(value=(seed.value + 1) % len(_DRAWS)))


def side_by_side(*widgets: Any) -> pn.Row:
    for widget in widgets:
        widget.align = ("start", "center")
    return pn.Row(*widgets, sizing_mode="stretch_width", margin=0)
