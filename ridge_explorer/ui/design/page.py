"""Design: a tab for each question, built when it is first opened."""

import panel as pn

from ridge_explorer.state.session import Session
from ridge_explorer.study.bench import Bench
from ridge_explorer.ui.design.best import Best
from ridge_explorer.ui.design.chance import Chance
from ridge_explorer.ui.design.freeze import Freeze
from ridge_explorer.ui.design.next_runs import NextRuns
from ridge_explorer.ui.design.pinned import Pinned
from ridge_explorer.ui.design.point import Point
from ridge_explorer.ui.design.question import PAGE, Question, Review
from ridge_explorer.ui.design.target import Target
from ridge_explorer.ui.design.what_if import WhatIf
from ridge_explorer.ui.parts import SHRINKS, Text
from ridge_explorer.ui.wiring import Control, Tabs, follow, output_select

QUESTIONS = (Point, WhatIf, Target, Best, Chance, Freeze, NextRuns, Pinned)
_KEYS = [question.key for question in QUESTIONS]
_TABS = {"& .MuiTab-root": {"minWidth": 0, "padding": "6px 8px", "textTransform": "none"}}


class DesignPage:
    def __init__(self, session: Session) -> None:
        self._session, self._review = session, Review(session)
        self._views: dict[str, Question] = {}
        self._tabs = Tabs(
            items=[question.title for question in QUESTIONS],
            variant="scrollable",
            sx=_TABS,
            margin=(0, 6),
            sizing_mode="stretch_width",
            styles={"min-width": "0"},
        )
        Control(self._tabs, lambda k: setattr(session, "question", _KEYS[k]), on="active")
        self._status = Text(margin=(4, 12), styles={"font-weight": "bold"})
        self._body = pn.Column(sizing_mode="stretch_both", min_height=1)
        self.layout = pn.Column(
            pn.Row(
                output_select(session, PAGE),
                self._tabs,
                sizing_mode="stretch_width",
                margin=(4, 2, 0, 2),
            ),
            self._status.pane,
            self._body,
            sizing_mode="stretch_both",
        )
        # First, so that no view marks one study's designs on another's plots.
        follow(session, PAGE, self._review.refit, "study")
        shown = ("question", "selection", "what_if", "designs", "pinned", "aims", "can_undo")
        follow(session, PAGE, self._update, *shown)
        self._review.param.watch(lambda _: self._update(), "bench")

    def _update(self) -> None:
        session, bench = self._session, self._review.bench
        active = _KEYS.index(session.question) if session.question in _KEYS else 0
        pinned = f"{Pinned.title} ({len(session.pinned)})" if session.pinned else Pinned.title
        self._tabs.param.update(items=[*(q.title for q in QUESTIONS[:-1]), pinned], active=active)
        ready = isinstance(bench, Bench)
        # While its surrogates are refitted a view fades. One of another question or table goes.
        view, table = self._views.get(_KEYS[active]), session.study.dataset.table
        stays = view and view.layout in self._body and view.bench.study.dataset.table is table
        self._body.styles = SHRINKS | {"opacity": "1" if ready else "0.35" if stays else "0"}
        self._say(
            " ".join(f"{n} is left out: {why}" for n, why in bench.left_out.items())
            if ready
            else bench
        )
        if ready and bench.study is session.study:
            self._show(QUESTIONS[active], bench)

    def _say(self, sentence: str) -> None:
        self._status.say(sentence)
        self._status.pane.visible = bool(sentence)

    def _show(self, kind: type[Question], bench: Bench) -> None:
        new = kind.key not in self._views
        if new:
            self._views[kind.key] = kind(self._review)
        view = self._views[kind.key]
        if new or view.bench is not bench:
            view.bench = bench
            view.draw()
        view.mark()
        if self._body.objects != [view.layout]:
            view.layout.styles = view.layout.styles | SHRINKS
            self._body.objects = [view.layout]
