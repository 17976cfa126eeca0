"""One visitor's state. Every page reads and writes this, and nothing else links them."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import param

from ridge_explorer.errors import InputError
from ridge_explorer.state.jobs import Jobs, Schedule
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.settings import View
from ridge_explorer.study.study import Record, Study

PAGES = ("explore", "data", "validate", "design", "learn")
PRESENTED = (
    *("study", "view", "page", "lesson", "question", "selection", "start", "iteration"),
    *("what_if", "designs", "pinned", "notes"),
)
"""What a reload restores and what followers see."""

_LOADING = "Loading the data"
_UNDO_CELLS = 20_000_000


class Session(param.Parameterized):
    """Values are replaced, never changed in place, so sessions can share them safely."""

    study = param.ClassSelector(class_=Study, instantiate=False, doc="Its runs are prepared.")
    view = param.ClassSelector(class_=View, default=View(), instantiate=False)
    page = param.Selector(objects=list(PAGES))
    lesson = param.String(doc="The open lesson of the Learn page.")
    question = param.String(doc="The open tab of the Design page.")
    selection = param.Parameter(default=(), doc="The selected table rows, counted from 0.")
    start = param.Integer(default=0, bounds=(0, None), doc="Whose fit the shadow plots show.")
    iteration = param.Integer(default=None, bounds=(0, None), doc="None is the latest.")
    what_if = param.Parameter(default=None, doc="The sliders' point, as a tuple in user's units.")
    designs = param.Parameter(default=(), doc="The `Design`s proposed last.")
    pinned = param.Parameter(default=(), doc="The `Design`s kept in the record.")
    notes = param.String()

    draft = param.ClassSelector(class_=Dataset, doc="A table whose roles do not yet make a study.")
    notice = param.String(doc="The sentence in the page's banner.")
    download = param.Parameter(doc="For a moment, the name and content of a file to save.")
    dark = param.Boolean()
    following = param.Boolean(doc="Whether this session mirrors a presenter's.")
    can_undo = param.Boolean()

    def __init__(self, record: Record, schedule: Schedule, executor: Executor | None = None):
        super().__init__(
            study=record.study, view=record.view, pinned=record.pinned, notes=record.notes
        )
        self.schedule, self.executor = schedule, executor
        self.jobs = Jobs(schedule, self.tell)
        self._history: list[Record] = []
        self._awaited: Study | None = None

    def tell(self, sentence: str) -> None:
        self.notice = sentence

    def record(self) -> Record:
        return Record(self.study, self.view, self.pinned, self.notes)

    def look(self, **changes: Any) -> None:
        """Change fields of the view. A new n or degree clears the fits made for the old one."""
        try:
            view = replace(self.view, **changes)
        except InputError as error:
            self.tell(str(error))
            self.param.trigger("view")
            return
        n_inputs = len(self.study.analysis().runs.domain.names)
        view = replace(view, dimension=view.dimension and min(view.dimension, n_inputs))
        if (view.dimension, view.degree) != (self.view.dimension, self.view.degree):
            view = replace(view, started=False)
        if view != self.view:
            self.view = view

    def open(self, work: Callable[[], Study | Record]) -> None:
        """Replace the study by the one that `work` makes. If that fails, nothing changes."""
        made: list[Record] = []

        def prepare() -> Record:
            result = work()
            made.append(result if isinstance(result, Record) else Record(result))
            return _prepared(made[-1])

        def deliver(record: Record) -> None:
            self._adopt(record, selection=())

        def fail(sentence: str) -> None:
            self._refuse(sentence, made[-1].study.dataset if made else None)

        self._awaited = None
        self.jobs.run(_LOADING, prepare, deliver, fail)

    def change(self, **settings: Any) -> None:
        """Change fields of the study's settings, if the runs can be prepared with them."""
        if "output" in settings:
            settings = {"dimension": None, "degree": None} | settings
        self._revise(lambda study: study.changed(**settings))

    def change_dataset(self, dataset: Dataset) -> None:
        """Use other roles, bounds or further rows. Roles that make no study stay as the draft."""
        self._revise(lambda study: study.with_dataset(dataset))

    def exclude(self, rows: tuple[int, ...]) -> None:
        """Leave out these table rows as well."""
        already = (self._awaited or self.study).settings.excluded
        self.change(excluded=tuple(sorted({*already, *map(int, rows)})))

    def undo(self) -> None:
        """Go back to the study before the last change or load."""
        if self._history:
            self.jobs.drop(_LOADING)
            record = self._history.pop()
            if record.study.dataset.table is self.study.dataset.table:
                record = replace(record, pinned=self.pinned, notes=self.notes)
            self._show(record, selection=())

    def _revise(self, edit: Callable[[Study], Study]) -> None:
        try:
            study = self._awaited = edit(self._awaited or self.study)
        except InputError as error:
            self._refuse(str(error), None)
            return

        def deliver(_: Record) -> None:
            before, runs = self.study.analysis().runs, study.analysis().runs
            same = (before.output, before.domain.names) == (runs.output, runs.domain.names)
            view = replace(
                self.view, started=False, dimension=self.view.dimension if same else None
            )
            self._adopt(replace(self.record(), study=study, view=view))

        def fail(sentence: str) -> None:
            self._refuse(sentence, None if study.dataset is self.study.dataset else study.dataset)

        self.jobs.run(_LOADING, lambda: _prepared(Record(study)), deliver, fail, remembered=True)

    def _refuse(self, sentence: str, draft: Dataset | None) -> None:
        self._awaited = None
        self.param.update(notice=sentence, draft=draft)
        self.param.trigger("draft")  # Controls go back to showing what is in force.

    def _adopt(self, record: Record, **more: Any) -> None:
        table = self.study.dataset.table
        depth = min(20, max(1, _UNDO_CELLS // (table.n_rows * len(table.columns))))
        self._history = [*self._history, self.record()][-depth:]
        self._show(record, **more)

    def _show(self, record: Record, **more: Any) -> None:
        self._awaited = None
        names = record.study.analysis().runs.domain.names
        if names != self.study.analysis().runs.domain.names or "selection" in more:
            more["what_if"] = None
        self.param.update(
            **vars(record), **more, start=0, iteration=None, designs=(), draft=None, notice=""
        )
        self.can_undo = bool(self._history)


def _prepared(record: Record) -> Record:
    """`record`, once its runs and their labels exist."""
    if len(record.study.analysis().runs.rows) and record.study.dataset.labels:
        return record
    raise InputError("No runs are left.")
