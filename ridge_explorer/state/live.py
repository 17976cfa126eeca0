"""Keeping a tab up to date with the study file, at a pace that its models can be fitted at."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import param

from ridge_explorer.errors import InputError
from ridge_explorer.state.history import History, Revision
from ridge_explorer.state.screen import Screen
from ridge_explorer.state.session import Session
from ridge_explorer.state.study_file import Stamp, StudyFile, Version, source_id
from ridge_explorer.study import shadows
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.maps import DesignMap
from ridge_explorer.study.newer import brought_up_to
from ridge_explorer.study.study import Study

_LONGEST_REST = 10.0


class Live(param.Parameterized):
    """Call `check` regularly on the page's thread.

    Versions that are written while the tab is at work are skipped, so it cannot fall behind. After
    each update it rests for as long as that took, which leaves the processor to the solver.
    """

    updated = param.Boolean(doc="Whether this tab has seen the file change.")
    paused = param.Boolean()

    def __init__(
        self, session: Session, file: StudyFile, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__()
        self._session, self._file, self._clock = session, file, clock
        self._began: float | None = None
        self._due, self._said = clock(), ""
        self._update = session.result("Reading the new runs")
        self._update.param.watch(self._finished, ["value", "error"])

    def check(self) -> None:
        session, file, now = self._session, self._file, self._clock()
        if not session.study or session.following or session.jobs.active:
            return
        if self._began is not None:
            self._due, self._began = now + min(now - self._began, _LONGEST_REST), None
        history, resting = session.history, now < self._due or self._update.status == "stopped"
        if self.paused or resting or not file.is_source_of(history.id):
            return
        request, followed = (history.current, file.stamp()), history.current.followed
        if (not followed or followed.stamp != request[1]) and request != self._update.request:
            self._began = now
            work = partial(self._prepare, history, *request, session.screen)
            self._update.ask(request, work, cached=False)

    def _prepare(
        self, history: History, base: Revision, stamp: Stamp, screen: Screen
    ) -> Callable[[], None]:
        """Does the work in a job, and returns what shows it."""
        mine, edited, newer = history.study, history.version > 0, self._file.study(stamp)
        if newer.document.id != source_id(history.id):
            raise InputError("It now holds another study. Open the server's address to see that.")
        news = len(newer.dataset.ids) > len(mine.dataset.ids)
        if news or not edited or base.followed:
            study = brought_up_to(
                mine, newer, edited, base.followed.pending if base.followed else ()
            )
        else:  # A stored study has been reopened, and may well have gone further than the file.
            study = mine
        now, before = study.document, mine.document
        news |= (now.proposed, now.questions) != (before.proposed, before.questions)
        if news:
            _draw_ahead(replace(study, output=mine.output_in(study.dataset)).prepared(), screen)

        def show() -> None:
            with history.editing:
                if history.current is not base or edited != (history.version > 0):
                    return
                if news:
                    history.amend(study)
                history.current.followed = Version(stamp, newer.document.proposed)
            if news:
                self._session.changed(history)
                self.updated = True

        return show

    def _finished(self, *_: object) -> None:
        session = self._session
        if show := self._update.value:
            self._update.clear()
            if session.notice == self._said:
                session.tell("")
            self._said = ""
            show()
        elif self._update.status == "failed":
            said = f"This page is not following {self._file.name}. {self._update.error}"
            if said != self._said:
                session.tell(said)
            self._said = said


def _draw_ahead(study: Study, screen: Screen) -> None:
    """Compute what the open page will ask for, so that its plots are not blank meanwhile."""
    analysis = study.analysis(screen.output if screen.output in study.outputs else None)
    with suppress(InputError):
        if screen.page == "design":
            DesignMap.of(analysis)
        elif screen.page == "validate":
            analysis.validation()
        elif screen.page == "explore" and screen.view.tab == "curves" and study.curves:
            chosen = screen.view.curve in study.curves
            study.curve(screen.view.curve if chosen else study.curves[0]).subspace()
        elif screen.page == "explore" and screen.view.tab == "one":
            analysis.subspace(screen.view.gradient_runs)
            shadows.before_fitting(Fits(analysis, replace(screen.view, started=False)))
