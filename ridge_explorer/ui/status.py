"""What shows on every page: the banners for messages, and the progress of long work."""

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


def banners(session: Session) -> tuple[pn.Row, pn.Row]:
    """One for a message, and one that stays for as long as changes cannot be stored.

    They stand above the page, so that they cover none of it.
    """
    notice, problem = Text(margin=(6, 14), styles=_WHITE), Text(margin=(6, 14), styles=_WHITE)
    close = button("Dismiss", lambda: session.tell(""), variant="text", color="light", margin=0)
    upper, lower = (
        pn.Row(sizing_mode="stretch_width", styles={"background": colour, "flex-shrink": "0"})
        for colour in ("#8a3b12", "#b3261e")
    )

    def show() -> None:
        notice.say(session.notice)
        problem.say(
            f"Your latest changes are not stored. {session.problem} They stay on this page, and "
            "Save study, under Notes and files, downloads them."
        )
        reveal(upper, bool(session.notice), notice.pane, close)
        reveal(lower, bool(session.problem), problem.pane)

    follow(session, None, show, "notice", "problem")
    return upper, lower


def progress(session: Session) -> pn.Row:
    jobs, bars = session.jobs, markup(margin=(6, 12), styles=_WHITE)

    def cancel_or_resume() -> None:
        if jobs.progress:
            jobs.stop()
        else:
            for result in session.stopped_here:
                result.resume()

    act = button("Cancel", cancel_or_resume, color="light")
    close = button("Close", lambda: show(closed=True), variant="text", color="light", margin=0)
    place = {"bottom": "12px", "right": "12px", "background": "#37474f"}
    layout = pn.Row(width=320, visible=False, styles=_FLOATING | place)

    def show(*_: object, closed: bool = False) -> None:
        offered = session.stopped_here and not closed
        reveal(layout, bool(jobs.progress or offered), bars, act, close)
        if layout.visible:
            act.label, close.visible = "Cancel" if jobs.progress else "Resume", not jobs.progress
            bars.object = _bar(jobs.progress) if jobs.progress else "Stopped."

    jobs.param.watch(show, "progress")
    session.param.watch(show, ["page", "stopped"])
    return layout


def _bar(progress: dict[str, float]) -> str:
    """One bar for all the jobs, named after the oldest."""
    fraction, (name, *others) = sum(progress.values()) / len(progress), progress
    value = f' value="{fraction:.2f}"' if fraction else ""
    more = f", and {len(others)} more" if others else ""
    return f"<p>{escape(name)}{more}…</p><progress{value}></progress>"
