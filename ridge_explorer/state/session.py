"""One visitor's state. Every page reads and writes this, and nothing else links them."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import param

from ridge_explorer.errors import InputError
from ridge_explorer.state.jobs import Jobs, Schedule
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.renaming import renamed
from ridge_explorer.study.settings import View
from ridge_explorer.study.study import Record, Study

PAGES = ("explore", "data", "validate", "design", "learn")
PRESENTED = (
    *("study", "view", "page", "lesson", "question", "selection", "start", "iteration"),
    *("what_if", "designs", "pinned", "notes", "aims", "lesson_values"),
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
    aims = param.Parameter(default={}, doc="What is sought of each output, as an `Aim`.")
    lesson_values = param.Parameter(default={}, doc="The values of each lesson's controls.")

    draft = param.ClassSelector(class_=Dataset, doc="A table whose roles do not yet make a study.")
    notice = param.String(doc="The sentence in the page's banner.")
    download = param.Parameter(doc="For a moment, the name and content of a file to save.")
    dark = param.Boolean()
    following = param.Boolean(doc="Whether this session mirrors a presenter's.")
    can_undo = param.Boolean()
    can_redo = param.Boolean()

    def __init__(self, record: Record, schedule: Schedule, executor: Executor | None = None):
        super().__init__(**vars(record))
        self.schedule, self.executor = schedule, executor
        self.jobs = Jobs(schedule, self.tell)
        self._history: list[Record] = []
        self._undone: list[Record] = []
        self._awaited: Study | None = None

    def tell(self, sentence: str) -> None:
        self.notice = sentence

    def record(self) -> Record:
        return Record(self.study, self.view, self.pinned, self.notes, self.aims)

    def look(self, **changes: Any) -> None:
        """Change fields of the view. A new n or degree clears the fits made for the old one."""
        try:
            view = replace(self.view, **changes)
        except InputError as error:
            self.tell(str(error))
            self.param.trigger("view")
            return
        n_inputs = len(_inputs(self.study))
        view = replace(view, dimension=view.dimension and min(view.dimension, n_inputs))
        if (view.dimension, view.degree) != (self.view.dimension, self.view.degree):
            view = replace(view, started=False)
        if view != self.view:
            self.view = view

    def open(self, work: Callable[[], Study | Record]) -> None:
        """Replace the study by the one that `work` makes. If that fails, nothing changes."""
        made: list[Record] = []

        def prepare() -> Study | Record:
            result = work()
            made.append(result if isinstance(result, Record) else Record(result))
            _prepared(made[-1])
            return result

        def deliver(result: Study | Record) -> None:
            before, record = self.record(), made[-1]
            was, now = ((r.study.dataset.title, _inputs(r.study)) for r in (before, record))
            if isinstance(result, Study) and was == now:
                record = self._annotated(record)
            self._adopt(record, selection=())
            if before.notes not in {"", record.notes} or before.pinned not in [(), record.pinned]:
                self.tell(
                    f"Your notes and pinned designs stay with {before.study.dataset.title}. "
                    "Undo, on the Data page, goes back to them."
                )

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

    def rename(self, names: dict[str, str]) -> None:
        """Give columns of the study new names."""
        record, self._awaited = self.record(), None
        self.jobs.run(_LOADING, lambda: _prepared(renamed(record, names)), self._adopt)

    def exclude(self, rows: tuple[int, ...]) -> None:
        """Leave out these table rows as well."""
        already = (self._awaited or self.study).settings.excluded
        self.change(excluded=tuple(sorted({*already, *map(int, rows)})))

    def undo(self) -> None:
        """Go back to the study before the last change or load."""
        self._step(self._history, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._history)

    @property
    def undoes_exclusion(self) -> bool:
        """Whether `undo` would only bring back runs that were left out."""
        before = self._history[-1].study if self._history else self.study
        changed = before.settings.excluded != self.study.settings.excluded
        return changed and before.dataset is self.study.dataset

    def _step(self, source: list[Record], opposite: list[Record]) -> None:
        if source:
            self.jobs.drop(_LOADING)
            opposite.append(self.record())
            record = source.pop()
            same = record.study.dataset.table is self.study.dataset.table
            self._show(self._annotated(record) if same else record, selection=())

    def _annotated(self, record: Record) -> Record:
        return replace(record, pinned=self.pinned, notes=self.notes, aims=self.aims)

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
        # Another table stays within reach of `redo`, since its notes may exist nowhere else.
        self._undone = [r for r in self._undone if r.study.dataset.table is not table][-depth:]
        self._show(record, **more)

    def _show(self, record: Record, **more: Any) -> None:
        self._awaited = None
        if _inputs(record.study) != _inputs(self.study) or "selection" in more:
            more["what_if"] = None
        self.param.update(
            **vars(record), **more, start=0, iteration=None, designs=(), draft=None, notice=""
        )
        self.param.update(can_undo=bool(self._history), can_redo=bool(self._undone))


def _prepared(record: Record) -> Record:
    """`record`, once its runs and their labels exist."""
    if len(record.study.analysis().runs.rows) and record.study.dataset.labels:
        return record
    raise InputError("No runs are left.")


def _inputs(study: Study) -> tuple[str, ...]:
    return study.analysis().runs.domain.names
