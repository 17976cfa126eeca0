"""One browser tab's state. Every page reads and writes this, and nothing else links them."""

import secrets
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import fields, replace
from functools import partial
from typing import Any

import param

from ridge_explorer.errors import InputError
from ridge_explorer.state.edit_queue import Commit, EditQueue, Task
from ridge_explorer.state.history import History
from ridge_explorer.state.jobs import Jobs, Schedule
from ridge_explorer.state.library import Library
from ridge_explorer.state.notes import merged
from ridge_explorer.state.result import Result
from ridge_explorer.state.screen import PAGES, Screen
from ridge_explorer.state.study_file import StudyFile
from ridge_explorer.study.edits import Edit
from ridge_explorer.study.newer import rows_in
from ridge_explorer.study.settings import View
from ridge_explorer.study.study import Study

SCREEN = tuple(field.name for field in fields(Screen))
READ_ONLY = "You are following a shared study, which is read-only. Take a copy to change it."


class Session(param.Parameterized):
    """Values are replaced, never changed in place, so sessions can share them safely."""

    study = param.Parameter(doc="On this tab's output, with its runs prepared. At first None.")
    analysis = param.Parameter(doc="`study.analysis()`, which most edits leave as it is.")

    output = param.Parameter(doc="Set it with `choose_output`.")
    view = param.Parameter(default=View(), doc="Set it with `look`.")
    page = param.Selector(objects=list(PAGES))
    lesson = param.String(doc="The open lesson of the Learn page.")
    question = param.String(doc="The open tab of the Design page.")
    selection = param.Parameter(default=(), doc="The selected table rows, counted from 0.")
    start = param.Integer(default=0, bounds=(0, None), doc="Whose fit the shadow plots show.")
    iteration = param.Integer(default=None, bounds=(0, None), doc="None is the latest.")
    what_if = param.Parameter(doc="The sliders' point, as a tuple in the user's units.")
    answers = param.Parameter(default={}, doc="The last `Answer` of each Design tab.")
    lesson_values = param.Parameter(default={}, doc="The values of each lesson's controls.")

    following = param.Boolean(doc="Whether this tab mirrors a presenter's, and changes nothing.")
    stored = param.Boolean(doc="False while a demo is only being looked at.")
    token = param.Parameter(doc="The secret of the study's shared link, if it has one.")
    stored_notes = param.String(doc="The notes as they are on disk.")
    problem = param.String(doc="Why the latest changes are not on disk, if they cannot be.")
    ended = param.Event(doc="The study was deleted, or is no longer shared with this follower.")

    draft = param.Parameter(doc="A `Study` whose roles or bounds do not yet give it any runs.")
    refused = param.Event(doc="A change was refused, so controls must show what is in force.")
    notice = param.String(doc="The sentence in the page's banner.")
    download = param.Parameter(doc="For a moment, the name and content of a file to save.")
    stopped = param.List(doc="The results that the user has stopped, and may resume.")
    dark = param.Boolean()

    history: History
    file: StudyFile | None = None
    """The study file that the server was started on."""

    def __init__(
        self, library: Library, owner: str, schedule: Schedule, executor: Executor | None = None
    ) -> None:
        super().__init__()
        self.library, self.owner, self.schedule, self.executor = library, owner, schedule, executor
        self.jobs = Jobs(schedule, self.tell)
        self._pages: dict[Result, str | None] = {}  # Each result, and the page that awaits it.
        self._edits, self._showing = EditQueue(self.jobs), self.result("Preparing the runs")
        self.loading = self.result("Loading the data")
        self._mirrored, self._notified = Screen(), False
        self._showing.param.watch(self._prepared, "value")
        self.loading.param.watch(self._loaded, ["value", "error"])
        self.param.watch(self._screen_changed, list(SCREEN))
        self.jobs.param.watch(self._keep_models, "active")

    def tell(self, sentence: str) -> None:
        self.notice = sentence

    def refuse(self, sentence: str) -> None:
        self.param.update(notice=sentence, refused=True)

    def result(self, label: str) -> Result:
        """A place for a result that this tab will await."""
        result = Result(self.jobs, label)
        self._pages[result] = self.page if self.study else None

        def changed(_: object) -> None:
            others = [other for other in self.stopped if other is not result]
            self.stopped = others + [result] * (result.status == "stopped")

        result.param.watch(changed, "status")
        return result

    @property
    def stopped_here(self) -> list[Result]:
        """The stopped results that the open page awaits."""
        return [result for result in self.stopped if self._pages[result] in {None, self.page}]

    @property
    def screen(self) -> Screen:
        return Screen(**{name: getattr(self, name) for name in SCREEN})

    def snapshot(self) -> Study:
        """The study with this tab's view, for saving and reporting."""
        return replace(self.study, view=self.view)

    def look(self, **changes: Any) -> None:
        """Change fields of the view. A new n or degree clears the fits made for the old one."""
        try:
            view = (
                replace(self.screen, view=replace(self.view, **changes)).fitted_to(self.study).view
            )
        except InputError as error:
            self.refuse(str(error))
            return
        if (view.dimension, view.degree) != (self.view.dimension, self.view.degree):
            view = replace(view, started=False)
        if view != self.view:
            self.view = view

    def choose_output(self, output: str) -> None:
        self._show_latest(output)

    def attach(self, history: History, screen: Screen, following: bool = False) -> None:
        """Show another study. `screen`'s output must be prepared."""
        self._detach()
        self.history, self._mirrored = history, history.screen
        history.listeners.append(self._notify)
        self._showing.clear()
        study = replace(history.study, output=screen.output)
        self._show(study, screen, following=following, draft=None, notice="")
        self._notify()

    def keep(self) -> None:
        """Store the study, and show its latest revision in every tab that has it open."""
        self.history.screen, self.stored = self.screen, True
        self.changed(self.history)

    def changed(self, history: History) -> None:
        """Show a study's latest revision in all its tabs, and store it if it is anyone's own."""
        if history.version:
            self.library.keep(history)
        history.notify()
        self._catch_up()

    def edit(self, label: str, edit: Edit, *arguments: Any, **options: Any) -> None:
        """Apply an edit of the document as one step of Undo, if that leaves runs to analyse."""
        self.revise(label, lambda study: study.apply(edit, *arguments, **options))

    def revise(
        self,
        label: str,
        revise: Callable[[Study], Study],
        *,
        slow: bool = False,
        done: Callable[[], None] = lambda: None,
        fail: Callable[[str], None] | None = None,
    ) -> None:
        """`edit` for any function of the study. It is `slow` if it does more than edit."""
        history, shown = self.history, self.study

        def prepare() -> Commit:
            latest = history.study
            study = revise(replace(latest, output=shown.output_in(latest.dataset))).prepared()

            def commit() -> None:
                if study.document is not latest.document:
                    history.commit(label, study)
                    self._committed(history)
                done()

            return commit

        self._enqueue(Task(history, label, prepare, fail or self.refuse, slow))

    def undo(self) -> None:
        self._step(-1)

    def redo(self) -> None:
        self._step(1)

    def type_notes(self, base: str, text: str) -> None:
        """The user has changed the notes from `base` to `text`."""
        if self.following:
            self.refuse(READ_ONLY)
            return
        try:
            with self.history.editing:
                before = self.history.study.notes
                if (notes := merged(base, text, before)) == before:
                    return
                self.history.annotate(notes=notes)
        except InputError as error:
            self.refuse(str(error))
        else:
            self.keep()

    def share(self, on: bool) -> None:
        if not self.following and on != bool(self.history.token):
            self.history.share(secrets.token_urlsafe(24) if on else None)
            self.keep()

    def stop_waiting(self) -> None:
        """Stop the work for what is on screen. Edits and uploads still go through."""
        for result in self._pages:
            if result is not self.loading and result is not self._showing:
                result.stop()

    def close(self) -> None:
        self._detach()
        self.jobs.close()

    def _loaded(self, *_: object) -> None:
        """What has been loaded comes as the step that shows it. See `opening.load`."""
        if step := self.loading.value:
            self.loading.clear()
            step()
        elif self.loading.status == "failed":
            self.refuse(self.loading.error)

    def _step(self, step: int) -> None:
        history = self.history

        def prepare() -> Commit:
            if not (revision := history.neighbour(step)):
                return lambda: None
            study = self.library.load(history, revision)

            def commit() -> None:
                history.move_to(revision, study)
                self._committed(history)

            return commit

        self._enqueue(
            Task(history, "Undoing" if step < 0 else "Redoing", prepare, self.refuse, True)
        )

    def _enqueue(self, task: Task) -> None:
        if self.following:
            self.refuse(READ_ONLY)
        else:
            self._edits.add(task)

    def _committed(self, history: History) -> None:
        if history is self.history:
            self.notice = ""
            self.keep()
        else:
            self.changed(history)

    def _notify(self) -> None:
        """Called from any thread. Many changes in quick succession are caught up with at once."""
        if not self._notified:
            self._notified = True
            self.schedule(self._catch_up)

    def _catch_up(self) -> None:
        self._notified, history = False, self.history
        if history.deleted or (self.following and history.token != self.token):
            self.ended = True
            return
        if history.remark:
            self.notice, history.remark = history.remark, ""
        moved = self.following and history.screen.output != self._mirrored.output
        asked = self._showing.request if self._showing.status == "waiting" else None
        self._show_latest(history.screen.output if moved else asked and asked[1])

    def _show_latest(self, output: str | None) -> None:
        latest = self.history.study
        output = output if output in latest.outputs else self.study.output_in(latest.dataset)
        request = latest.document, output
        if request == (self.study.document, self.output):
            self._showing.clear()
            self._show(self.study, self._next_screen(self.study))
        else:
            self._showing.ask(request, partial(_prepared_or, latest, output, self.output))

    def _prepared(self, _: object) -> None:
        if self._showing.value:
            study, problem = self._showing.value
            self._show(study, self._next_screen(study))
            if problem:
                self._showing.clear()
                self.refuse(problem)

    def _next_screen(self, study: Study) -> Screen:
        """A follower takes on what the presenter has changed, and keeps the rest."""
        screen, theirs = self.screen.after(self.study, study), self.history.screen
        if screen.selection and study.dataset is not self.study.dataset:
            rows = rows_in(study.dataset, self.study.dataset.ids[list(screen.selection)])
            screen = replace(screen, selection=tuple(sorted(rows.tolist())))
        if study.document.frozen != self.study.document.frozen:
            screen = replace(screen, answers={})  # Their designs hold the inputs that were frozen.
        if not self.following:
            return screen
        changed = {k: v for k, v in vars(theirs).items() if v != getattr(self._mirrored, k)}
        self._mirrored = theirs
        return replace(screen, **changed)

    def _show(self, study: Study, screen: Screen, **more: Any) -> None:
        history = self.history
        if self.draft and self.draft.document.id == history.id:
            more.setdefault("draft", self.draft if study.dataset is self.study.dataset else None)
        values = vars(screen.fitted_to(study)) | more
        values |= {"study": study, "analysis": study.analysis(), "token": history.token}
        values |= {"stored_notes": history.stored_notes, "problem": history.problem}
        values["stored"] = history.version > 0
        self.param.update({k: v for k, v in values.items() if v is not getattr(self, k)})

    def _screen_changed(self, *_: object) -> None:
        if self.study and not self.following and self.screen != self.history.screen:
            self.history.screen = self.screen
            if self.stored:
                self.library.keep(self.history)
            if self.history.token:
                self.history.notify()

    def _keep_models(self, _: object) -> None:
        """A model is stored as soon as it has been fitted."""
        if self.stored and len(self.study.contents().models) != self.history.current.stored_models:
            self.library.keep(self.history)

    def _detach(self) -> None:
        if self.study and self._notify in self.history.listeners:
            self.history.listeners.remove(self._notify)


def _prepared_or(study: Study, *outputs: str | None) -> tuple[Study, str]:
    """`study` on the first of these outputs that has runs, and why not on an earlier one."""
    problem = ""
    for output in outputs:
        try:
            return replace(study, output=output).prepared(), problem
        except InputError as error:
            problem = problem or str(error)
    return study, problem
