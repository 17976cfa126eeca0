"""What floats over every page: the banner for messages, and the progress of long work."""

from html import escape

import panel as pn

from ridge_explorer.state.session import Session
from ridge_explorer.ui.parts import Text, markup, reveal
from ridge_explorer.ui.wiring import button, follow

_WHITE = {"color": "white"}
_FLOATING = {
    "position": "fixed",
    "z-index": "1400",
    "border-radius": "8px",
    "box-shadow": "0 2px 10px #0006",
    "align-items": "center",
}


def banner(session: Session) -> pn.Row:
    text = Text(margin=(10, 14), styles=_WHITE)
    close = button("Dismiss", lambda: session.tell(""), variant="text", color="light")
    place = {"top": "70px", "left": "calc(50% - 340px)", "background": "#8a3b12"}
    layout = pn.Row(width=680, styles=_FLOATING | place)

    def show() -> None:
        text.say(session.notice)
        reveal(layout, bool(session.notice), text.pane, close)

    follow(session, None, show, "notice")
    return layout


def progress(session: Session) -> pn.Row:
    jobs, bars = session.jobs, markup(margin=(6, 12), styles=_WHITE)
    act = button("Cancel", lambda: jobs.stop() if jobs.progress else jobs.resume(), color="light")
    place = {"bottom": "12px", "right": "12px", "background": "#37474f"}
    layout = pn.Row(width=320, visible=False, styles=_FLOATING | place)

    def show(*_: object) -> None:
        reveal(layout, bool(jobs.progress or jobs.resumable), bars, act)
        if layout.visible:
            act.label = "Cancel" if jobs.progress else "Resume"
            bars.object = _bar(jobs.progress) if jobs.progress else "Stopped."

    jobs.param.watch(show, ["progress", "resumable"])
    return layout


def _bar(progress: dict[str, float]) -> str:
    """One bar for all the jobs, named after the oldest."""
    fraction, (name, *others) = sum(progress.values()) / len(progress), progress
    value = f' value="{fraction:.2f}"' if fraction else ""
    more = f", and {len(others)} more" if others else ""
    return f"<p>{escape(name)}{more}…</p><progress{value}></progress>"
