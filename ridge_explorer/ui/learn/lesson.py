"""What every lesson is made of: words and controls on the left, plots on the right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, TypeVar

import panel as pn
import panel_material_ui as mui
import param

from ridge_explorer.state.session import Session
from ridge_explorer.ui.parts import box, grid, markup
from ridge_explorer.ui.wiring import Control, button, follow

T = TypeVar("T")

_PROSE = """
:host { font-size: 14px; line-height: 1.36; }
h1 { font-size: 18px; line-height: 1.2; margin: 6px 0; font-weight: 600; }
p { margin: 0 0 6px; }
sub, sup { line-height: 0; font-size: 70%; }
.formula { font: 15px Georgia, "DejaVu Serif", serif; text-align: center; margin: 7px 0; }
.try { border-left: 3px solid #e69f00; padding-left: 8px; }
"""
_AS_TYPED = {"& .MuiToggleButton-root": {"textTransform": "none", "padding": "4px"}}
_WIDE = {"sizing_mode": "stretch_width", "size": "small"}
_SLIDER = {"sizing_mode": "stretch_width", "margin": (6, 14)}


class Lesson:
    """A subclass gives its words as HTML, and calls `lay_out`."""

    question: str
    text: str
    to_try: str

    def __init__(self, session: Session) -> None:
        self.session = session

    def lay_out(
        self, controls: Sequence[Any], rows: Sequence[Sequence[pn.Column]], heights: str = ""
    ) -> None:
        """`rows` of framed plots share the height equally, or by the CSS sizes in `heights`."""
        words = markup(f"<h1>{self.question}</h1>{self.text}")
        invitation = markup(f'<p class="try"><b>Try:</b> {self.to_try}</p>', margin=(6, 10, 0, 10))
        for pane in (words, invitation):
            pane.stylesheets = [*pane.stylesheets, _PROSE]
        tall = {"overflow": "hidden auto", "grid-row": "1 / -1"}
        side = box(words, *controls, invitation, styles=tall, css_classes=["lesson-text"])
        for row in rows:
            if len(row) == 1:
                row[0].styles = row[0].styles | {"grid-column": "2 / -1"}
        columns = "max(345px,25%)" + " 1fr" * len(rows[0])
        self.layout = grid(side, *chain(*rows), columns=columns)
        heights = heights or "minmax(250px, 1fr) " * len(rows)
        self.layout.styles = self.layout.styles | {"grid-template-rows": heights}

    def share(self, *controls: Control) -> None:
        """Keep these controls' values in the session, where followers see them. Call it last."""
        session, widgets = self.session, [control.widget for control in controls]

        def publish(_: object) -> None:
            values = [widget.value for widget in widgets]
            session.lesson_values = session.lesson_values | {self.question: values}

        def mirror() -> None:
            values = session.lesson_values.get(self.question, [])
            for widget, value in zip(widgets, values, strict=False):
                widget.value = value

        for widget in widgets:
            widget.param.watch(publish, "value")
        follow(session, "learn", mirror, "lesson_values")

    def opened(self) -> None:
        """Called when the lesson comes on show, and when the study changes while it is."""


def slider(label: str, value: int, ends: tuple[int, int], change: Callable[[], None]) -> Control:
    """Not Material's slider, which sends stale values back when the server moves it fast."""
    widget = pn.widgets.IntSlider(label=label, value=value, start=ends[0], end=ends[1], **_SLIDER)
    widget.param.value.bounds = ends  # Panel would take any number from the browser.
    return Control(widget, lambda _: change())


def stepped(label: str, value: Any, options: dict[str, Any], change: Callable[[], None]) -> Control:
    """A slider over the values of `options`."""
    widget = pn.widgets.DiscreteSlider(label=label, value=value, options=options, **_SLIDER)
    return Control(widget, lambda _: change())


def choice(options: dict[str, Any], change: Callable[[], None]) -> Control:
    """A row of buttons, with the first one pressed."""
    first = next(iter(options.values()))
    widget = mui.RadioButtonGroup(
        options=options, value=first, margin=(4, 10), sx=_AS_TYPED, **_WIDE
    )
    return Control(widget, lambda _: change())


class _Count(param.Parameterized):
    value = param.Integer()


def count(value: int, change: Callable[[], None]) -> Control:
    """A number with no widget of its own, such as a seed."""
    return Control(_Count(value=value), lambda _: change())


def draw_again(label: str, seed: Control, **options: Any) -> mui.Button:
    return button(label, lambda: seed.widget.param.update(value=seed.widget.value + 1), **options)


def growing(items: Iterable[T]) -> Iterator[tuple[T, ...]]:
    """All the items so far, after each one, for a job whose plot fills in."""
    nothing: tuple[T, ...] = ()
    return accumulate(items, lambda seen, item: (*seen, item), initial=nothing)
