"""How controls and plots are tied to the session."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import panel_material_ui as mui
from bokeh.events import PanStart, Tap

from ridge_explorer.plots.canvas import Figure
from ridge_explorer.plots.divider import Divider
from ridge_explorer.plots.outputs.run_lines import RunLines
from ridge_explorer.plots.runs import RunSource
from ridge_explorer.state.result import Result
from ridge_explorer.state.session import Session
from ridge_explorer.study import edits
from ridge_explorer.study.disk import File
from ridge_explorer.study.settings import RANGES
from ridge_explorer.ui.number_field import NumberField
from ridge_explorer.ui.parts import CORNER
from ridge_explorer.ui.updates import together
from ridge_explorer.ui.upload import Upload

LEAVE_OUT = "Leave out runs"
SMALL = {"size": "small", "margin": (6, 6)}


def follow(session: Session, page: str | None, callback: Callable[[], None], *names: str) -> None:
    """Call back now and when these parameters change, but only once `page` is on show.

    A tab of Explore is named as in "explore/curves".
    """
    missed = True

    def changed(*events: Any) -> None:
        nonlocal missed
        missed = missed or any(event.name in names for event in events)
        if missed and page in {None, session.page, f"{session.page}/{session.view.tab}"}:
            missed = False
            with together():
                callback()

    session.param.watch(changed, list({*names, "page", *["view"] * ("/" in (page or ""))}))
    changed()


class Control:
    """A widget whose callback hears only the user, never the values that `show` puts in it."""

    def __init__(self, widget: Any, on_change: Callable[[Any], None], on: str = "value") -> None:
        self.widget, self._showing = widget, False

        def changed(event: Any) -> None:
            if not self._showing:
                with together():
                    on_change(event.new)

        widget.param.watch(changed, on)

    def show(self, value: Any, **others: Any) -> None:
        self._showing = True
        try:
            self.widget.param.update(**others, value=value)
        finally:
            self._showing = False


def number_field(label: str, name: str, change: Callable[..., None], width: int = 110) -> Control:
    """A whole-number field for the field `name` of `View` or `Settings`, set through `change`."""
    lowest, highest, _ = RANGES[name]
    field = NumberField(label, lowest, lowest, highest, width)
    return Control(field, lambda value: change(**{name: value}))


def button(label: str, action: Callable[[], None], **options: Any) -> mui.Button:
    def clicked(_: object) -> None:
        with together():
            action()

    defaults = SMALL | {"variant": "outlined", "color": "primary"}
    return mui.Button(label=label, on_click=clicked, **(defaults | options))


def name_select(label: str, width: int = 150, widest: int = 250) -> mui.Select:
    """A list of users' names, which widens and takes smaller letters while a long one is chosen."""
    follows = (
        ":host > div { width: 100% !important }"  # Panel sizes it only when it is first drawn.
    )
    select = mui.Select(label=label, width=width, stylesheets=[follows], **SMALL)

    def fit(*_: object) -> None:
        shown = zip(select.labels, select.values, strict=True)
        letters = next((len(text) for text, value in shown if value == select.value), 0)
        small = {"& .MuiSelect-select": {"fontSize": "12.5px"}} if 50 + 9 * letters > width else {}
        wanted = min(max(50 + 7 * letters, width), widest)
        if (select.width, select.sx or {}) != (wanted, small):
            select.param.update(width=wanted, sx=small)

    select.param.watch(fit, ["value", "options"])
    return select


def several_select(label: str, **options: Any) -> mui.MultiChoice:
    """A list from which any number of names are chosen. It is as wide as there is room for."""
    low = {
        "& .MuiSelect-select": {"paddingBottom": "5px", "paddingTop": "7px", "minHeight": "26px"},
        "& .MuiSelect-select > div": {"flexWrap": "nowrap"},
        "& .MuiChip-root": {"minWidth": 0, "height": "26px"},
    }
    raised = "label:not(.MuiInputLabel-shrink) { top: -8px }"  # `sx` does not reach the label.
    options = {"sizing_mode": "stretch_width", "margin": 6, "stylesheets": [raised]} | options
    return mui.MultiChoice(label=label, height=40, sx=low, **options)


def corner_select(width: int) -> mui.Select:
    """A low list of choices, for the top right corner of a card."""
    low = {"fontSize": "13px", "& .MuiSelect-select": {"paddingBottom": 0, "paddingTop": 0}}
    return mui.Select(
        size="small", variant="standard", width=width, margin=0, sx=low, styles=CORNER
    )


def stop_button(result: Result) -> mui.Button:
    """A button that stops this result while it is awaited, and resumes it once it is stopped."""
    stop = button("Stop", lambda: result.resume() if result.status == "stopped" else result.stop())

    def show(*_: object) -> None:
        label = "Resume" if result.status == "stopped" else "Stop"
        stop.param.update(label=label, disabled=result.status not in {"waiting", "stopped"})

    show()
    result.param.watch(show, "status")
    return stop


def download(session: Session, filename: str, make: Callable[[], bytes]) -> None:
    """Run `make` as a job and hand the browser the result."""

    def send(content: bytes) -> None:
        session.download = filename, content
        session.download = None

    session.jobs.start(f"Writing {filename}", make, send)


def upload_button(label: str, receive: Callable[[list[File]], None], **options: Any) -> Upload:
    defaults = SMALL | {"variant": "outlined", "color": "primary", "uploaded_label": label}
    return Upload(receive, label=label, **(defaults | options))


def output_select(session: Session, page: str) -> mui.Select:
    select = name_select("Output")
    control = Control(select, session.choose_output)

    def show() -> None:
        outputs = session.study.outputs
        control.show(session.output, options=outputs, visible=bool(outputs))

    follow(session, page, show, "analysis", "refused")
    return select


def leave_out(session: Session, rows: Sequence[int]) -> None:
    session.edit(LEAVE_OUT, edits.leave_out, rows)


def on_tap(plot: Figure, tapped: Callable[[float, float], None], drags: bool = False) -> None:
    """Call back with the data coordinates of each click, and with `drags` of each drag's start."""

    def clicked(event: Tap) -> None:
        if event.x is not None and event.y is not None:
            with together():
                tapped(event.x, event.y)

    for kind in (Tap, PanStart)[: 1 + drags]:
        plot.on_event(kind, clicked)


def on_move(divider: Divider, moved: Callable[[int], None]) -> None:
    divider.on_move(together()(moved))


def link_selection(session: Session, page: str, runs: RunSource | RunLines) -> None:
    """Keep a plot's selected runs and the session's the same."""
    runs.on_select(together()(partial(setattr, session, "selection")))
    follow(session, page, lambda: runs.select(session.selection), "selection")
