"""Learn: eight lessons, each built when it is first opened."""

from importlib import import_module

import panel as pn

from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import Lesson
from ridge_explorer.ui.parts import SHRINKS
from ridge_explorer.ui.wiring import Control, follow
from ridge_explorer.ui.workarounds import Tabs

LESSONS = {
    "ridge": "A ridge",
    "counterexample": "Counterexample",
    "gradients": "How many gradients",
    "differences": "Inexact gradients",
    "convergence": "Convergence",
    "starts": "Starts",
    "theorems": "Theorems",
    "pde": "A PDE",
}
"""Each key names the lesson's link, its module and its class."""

_COMPACT = {
    "minHeight": "38px",
    "& .MuiTab-root": {"minHeight": "38px", "padding": "6px 16px", "textTransform": "none"},
}


class LearnPage:
    def __init__(self, session: Session) -> None:
        self._session, keys = session, list(LESSONS)
        self._lessons: dict[str, Lesson] = {}
        titles = [f"{number}. {title}" for number, title in enumerate(LESSONS.values(), start=1)]
        self._tabs = Tabs(items=titles, sx=_COMPACT, margin=(0, 8, 6, 8))
        Control(self._tabs, lambda index: setattr(session, "lesson", keys[index]), on="active")
        self._body = pn.Column(sizing_mode="stretch_both", styles=SHRINKS)
        self.layout = pn.Column(self._tabs, self._body, sizing_mode="stretch_both")
        follow(session, "learn", self._turn, "lesson", "analysis")

    def _turn(self) -> None:
        session, keys = self._session, list(LESSONS)
        key = session.lesson if session.lesson in LESSONS else keys[0]
        if key not in self._lessons:
            module = import_module(f"ridge_explorer.ui.learn.{key}")
            self._lessons[key] = getattr(module, f"{key.capitalize()}Lesson")(session)
        lesson = self._lessons[key]
        lesson.opened()
        if lesson.layout not in self._body.objects:
            self._body.objects = [lesson.layout]
        self._tabs.active = keys.index(key)
