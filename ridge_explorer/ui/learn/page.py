"""Learn: an introduction and nine lessons, each built when it is first opened."""

from importlib import import_module

import panel as pn

from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import Lesson
from ridge_explorer.ui.parts import SHRINKS, show_only
from ridge_explorer.ui.wiring import Control, follow
from ridge_explorer.ui.workarounds import Tabs

LESSONS = {
    "introduction": "Start here",
    "ridge": "1. A ridge",
    "counterexample": "2. Counterexample",
    "gradients": "3. How many gradients",
    "differences": "4. Inexact gradients",
    "convergence": "5. Convergence",
    "starts": "6. Starts",
    "theorems": "7. Theorems",
    "pde": "8. A PDE",
    "laws": "9. Physical laws",
}
"""Each key names the lesson's link, its module and its class."""

_TAB = {"minHeight": "38px", "minWidth": 0, "padding": "6px 12px", "textTransform": "none"}
_COMPACT = {"minHeight": "38px", "& .MuiTab-root": _TAB}


class LearnPage:
    def __init__(self, session: Session) -> None:
        self._session, keys = session, list(LESSONS)
        self.lessons: dict[str, Lesson] = {}
        self._tabs = Tabs(items=list(LESSONS.values()), sx=_COMPACT, margin=(0, 8, 6, 8))
        Control(self._tabs, lambda index: self._chosen(keys[index]), on="active")
        self._body = pn.Column(sizing_mode="stretch_both", styles=SHRINKS)
        self.layout = pn.Column(self._tabs, self._body, sizing_mode="stretch_both")
        follow(session, "learn", self._turn, "lesson", "analysis")

    @property
    def _key(self) -> str:
        return self._session.lesson if self._session.lesson in LESSONS else "introduction"

    def _chosen(self, key: str) -> None:
        """An address without a lesson stays so, or Back would return to it for ever."""
        if key != self._key:
            self._session.lesson = key

    def _turn(self) -> None:
        key = self._key
        if key not in self.lessons:
            module = import_module(f"ridge_explorer.ui.learn.{key}")
            self.lessons[key] = getattr(module, f"{key.capitalize()}Lesson")(self._session, key)
        lesson = self.lessons[key]
        lesson.opened()
        show_only(self._body, lesson.layout)
        self._tabs.active = list(LESSONS).index(key)
