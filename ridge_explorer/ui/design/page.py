"""Design: a tab for each question, built when it is first opened."""

import panel as pn

from ridge_explorer.state.session import Session
from ridge_explorer.ui.design.best import Best
from ridge_explorer.ui.design.freeze import Freeze
from ridge_explorer.ui.design.next_runs import NextRuns
from ridge_explorer.ui.design.pinned import Pinned
from ridge_explorer.ui.design.point import Point
from ridge_explorer.ui.design.probability import Probability
from ridge_explorer.ui.design.question import PAGE, Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.design.target import Target
from ridge_explorer.ui.design.tolerances import Scatter
from ridge_explorer.ui.design.what_if import WhatIf
from ridge_explorer.ui.parts import SHRINKS, Text, show_only
from ridge_explorer.ui.wiring import Control, follow, output_select
from ridge_explorer.ui.workarounds import Tabs

QUESTIONS = (Point, WhatIf, Target, Best, Scatter, Probability, Freeze, NextRuns, Pinned)
_KEYS = [question.key for question in QUESTIONS]
_TAB = {"minHeight": "40px", "minWidth": 0, "padding": "6px 7px", "letterSpacing": 0}
_TABS = {"minHeight": "40px", "& .MuiTab-root": _TAB | {"textTransform": "none"}}


class DesignPage:
    def __init__(self, session: Session) -> None:
        self._session, self._review = session, Review(session)
        self._views: dict[str, Question] = {}
        self._tabs = Tabs(
            items=[question.title for question in QUESTIONS],
            variant="scrollable",
            sx=_TABS,
            margin=0,
            align="center",
            sizing_mode="stretch_width",
            styles={"min-width": "0"},
        )
        Control(self._tabs, self._chosen, on="active")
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
        shown = "study", "question", "selection", "what_if", "answers", "refused", "view"
        follow(session, PAGE, self._update, *shown)
        for result in self._review.map, self._review.others:
            result.param.watch(self._result_changed, ["status", "value"])

    @property
    def _active(self) -> int:
        return _KEYS.index(self._session.question) if self._session.question in _KEYS else 0

    def _chosen(self, position: int) -> None:
        """An address without a question stays so, or Back would return to it for ever."""
        if position != self._active:
            self._session.question = _KEYS[position]

    def _result_changed(self, *_: object) -> None:
        if self._session.page == PAGE and self._review.map.request is self._session.analysis:
            self._update()

    def _update(self) -> None:
        session, review = self._session, self._review
        review.refresh()
        active, count = self._active, len(session.study.pinned)
        pinned = f"{Pinned.title} ({count})" if count else Pinned.title
        self._tabs.param.update(items=[*(q.title for q in QUESTIONS[:-1]), pinned], active=active)
        # While its model is refitted a view fades. One of another question or table goes.
        view, table = self._views.get(_KEYS[active]), session.study.dataset.table
        stays = view and view.layout.visible and view.map.analysis.dataset.table is table
        opacity = "1" if review.ready else "0.35" if stays else "0"
        self._body.styles = SHRINKS | {
            "opacity": opacity,
            "pointer-events": "auto" if review.ready else "none",
        }
        self._say(review.status)
        if review.ready:
            self._show(QUESTIONS[active])

    def _say(self, sentence: str) -> None:
        self._status.say(sentence)
        self._status.pane.visible = bool(sentence)

    def _show(self, kind: type[Question]) -> None:
        new = kind.key not in self._views
        if new:
            self._views[kind.key] = kind(self._review)
        view = self._views[kind.key]
        if new or view.map is not self._review.map.value:
            view.map = self._review.map.value
            view.draw()
        view.mark()
        show_only(self._body, view.layout)
