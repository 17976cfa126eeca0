"""What every lesson is made of: words over controls on the left, and plots on the right."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import panel as pn

from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.controls import Setting
from ridge_explorer.ui.learn.prose import prose
from ridge_explorer.ui.parts import SHRINKS, box, grid
from ridge_explorer.ui.wiring import follow

PAPER = "the paper, <i>A near-stationary subspace for ridge approximation</i> (Constantine et al.)"
TALK = "the talk, <i>Computing Active Subspaces</i> (Constantine)"

# Some systems hide a scroll bar until it is used, unless the page gives it a look.
_SCROLLS = """
:host::-webkit-scrollbar { width: 9px; }
:host::-webkit-scrollbar-thumb { background: #8889; border-radius: 5px; }
.scroll-button { display: none; }
"""


class Lesson:
    """A subclass gives its words as HTML with TeX, and calls `lay_out` and then `keep`."""

    title: str
    text: str
    notice: tuple[tuple[str, str], ...]
    """Each plot's name, and what to notice in it."""
    source: str
    question: str
    answer: str

    def __init__(self, session: Session, key: str) -> None:
        self.session, self.key = session, key
        self.settings: dict[str, Setting] = {}

    def lay_out(
        self,
        controls: Sequence[Any],
        rows: Sequence[Sequence[pn.Column]],
        heights: str = "",
        widths: str = "",
    ) -> None:
        """`rows` of framed plots share the room equally, or by the CSS `heights` and `widths`.

        The words scroll, so that the controls and the plots stay in sight while they are read.
        """
        points = "".join(f"<li><b>{card}.</b> {what}</li>" for card, what in self.notice)
        words = scrolling(
            f'<h1>{self.title}</h1><p class="source">From {self.source}.</p>{self.text}'
            f"<h2>What to notice</h2><ul>{points}</ul>"
            '<div class="more" aria-hidden="true">Scroll down for more ▾</div>'
            f'<div class="question"><p><b>Question.</b> {self.question}</p>'
            f"<details><summary>Show the answer</summary><p>{self.answer}</p></details></div>"
        )
        ruled = {"border-top": "1px solid #8884", "flex": "none", "padding": "4px 0"}
        below = pn.Column(
            *controls, sizing_mode="stretch_width", styles=ruled, css_classes=["lesson-controls"]
        )
        for row in rows:
            if len(row) == 1:
                row[0].styles = row[0].styles | {"grid-column": "1 / -1"}
        plots = grid(*chain(*rows), columns=widths or "1fr " * len(rows[0]), margin=0)
        heights = heights or "minmax(225px, 1fr) " * len(rows)
        plots.styles = plots.styles | {"grid-template-rows": heights}
        self.layout = grid(box(words, below), plots, columns="max(400px,29%) 1fr")

    def keep(self, **settings: Setting) -> None:
        """Keep these controls in the session, for the address, a reload and followers."""
        session, self.settings, restoring = self.session, settings, False

        def publish(*_: object) -> None:
            words = {name: setting.word for name, setting in settings.items()}
            if not restoring and words != session.lesson_values.get(self.key):
                session.lesson_values = session.lesson_values | {self.key: words}

        def restore() -> None:
            nonlocal restoring
            words, restoring = session.lesson_values.get(self.key, {}), True
            try:
                for name in (name for name in settings if name in words):
                    if words[name] in settings[name].words:
                        settings[name].widget.value = settings[name].words[words[name]]
                    else:
                        session.tell(f"This lesson cannot have {name}={words[name]}.")
            finally:
                restoring = False
            publish()

        for setting in settings.values():
            setting.widget.param.watch(publish, "value")
        follow(session, "learn", restore, "lesson_values")

    def opened(self) -> None:
        """Called when the lesson comes on show, and when the study changes while it is."""


def scrolling(html: str, *below: Any) -> pn.Column:
    """Words that fill the height that is left, and scroll within it."""
    return pn.Column(
        prose(html),
        *below,
        sizing_mode="stretch_both",
        styles=SHRINKS | {"overflow": "hidden auto", "flex": "1 1 0"},
        stylesheets=[_SCROLLS],
        css_classes=["lesson-text"],
    )
