"""What shows on every page: the banners for messages, and the progress of long work."""

from html import escape

import panel as pn

from ridge_explorer.state.session import Session
from ridge_explorer.ui.parts import SHRINKS, Text, markup, reveal
from ridge_explorer.ui.wiring import button, follow

_WHITE = {"color": "white"}
_ONE_LINE = """
:host { font-size: 12px; }
p { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
progress { display: block; height: 12px; accent-color: white; }
"""


def banners(session: Session) -> tuple[pn.Row, pn.Row]:
    """One for a message, and one that stays for as long as changes cannot be stored.

    They stand above the page, so that they cover none of it.
    """
    notice, problem = (Text(margin=(4, 14), align="center", styles=_WHITE) for _ in range(2))
    low = {"margin": 0, "align": "center", "sx": {"paddingTop": 0, "paddingBottom": 0}}
    close = button("Dismiss", lambda: session.tell(""), variant="text", color="light", **low)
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
    """It takes the header's free space, so that it covers nothing and moves nothing."""
    jobs, bars = session.jobs, markup(margin=(0, 4), align="center", styles=_WHITE | SHRINKS)
    bars.stylesheets = [*bars.stylesheets, _ONE_LINE]

    def cancel_or_resume() -> None:
        if jobs.progress:
            jobs.stop()
        else:
            for result in session.stopped_here:
                result.resume()

    look = {"variant": "text", "color": "light", "margin": 0, "align": "center"}
    act = button("Cancel", cancel_or_resume, **look)
    close = button("Close", lambda: show(closed=True), **look)
    filling = {"sizing_mode": "stretch_width", "align": "center"}
    layout = pn.Row(max_width=460, visible=False, styles=SHRINKS, **filling)

    def show(*_: object, closed: bool = False) -> None:
        offered = session.stopped_here and not closed
        reveal(layout, bool(jobs.progress or offered), bars, act, close)
        if layout.visible:
            act.label, close.visible = "Cancel" if jobs.progress else "Resume", not jobs.progress
            bars.object = _bar(jobs.progress) if jobs.progress else "Stopped."

    jobs.param.watch(show, "progress")
    session.param.watch(show, ["page", "stopped"])
    free_space = SHRINKS | {"justify-content": "end", "contain": "inline-size"}
    return pn.Row(layout, styles=free_space, margin=(0, 8), **filling)


def _bar(progress: dict[str, float]) -> str:
    """One bar for all the jobs, named after the oldest."""
    fraction, (name, *others) = sum(progress.values()) / len(progress), progress
    value = f' value="{fraction:.2f}"' if fraction else ""
    more = f" (+{len(others)})" if others else ""
    text = f"{escape(name)}{more}…"
    return f'<p title="{text}">{text}</p><progress{value}></progress>'
