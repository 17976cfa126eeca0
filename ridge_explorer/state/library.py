"""Everyone's studies: who may open which, and writing each to the store soon after it changes."""

import atexit
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

import msgspec

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.state.history import History, Revision
from ridge_explorer.state.screen import Screen
from ridge_explorer.store.database import Conflict, Entry, Store
from ridge_explorer.study.study import Study

_SOON, _RETRY = 0.15, 3.0


class Library:
    """Only `keep` returns at once. The rest may wait for the disk, so call it in a job."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._open: WeakValueDictionary[str, History] = WeakValueDictionary()
        self._changed: dict[History, None] = {}
        self._queueing, self._writing = threading.Lock(), threading.RLock()
        atexit.register(self.flush)

    def keep(self, history: History) -> None:
        """Store `history` as it now is, shortly."""
        with self._queueing:
            first, self._changed[history] = not self._changed, None
            self._open.setdefault(history.id, history)
        if first:
            _later(_SOON, self.flush)

    def flush(self) -> None:
        with self._writing:
            with self._queueing:
                changed, self._changed = self._changed, {}
            for history in changed:
                self._save(history)

    def entries(self, owner: str) -> list[Entry]:
        self.flush()
        return self.store.entries(owner=owner)

    def owned(self, owner: str, study_id: str) -> History:
        if history := self._find(id=study_id, owner=owner):
            return history
        raise InputError(
            "That study is not among yours: it was deleted, or it belongs to another browser or "
            "user. To show a study to others, use Share."
        )

    def shared(self, token: str) -> History:
        if history := self._find(token=token):
            return history
        raise InputError("That study is no longer shared. Ask the presenter for a new link.")

    def load(self, history: History, revision: Revision) -> Study:
        if study := revision.study:
            return study
        return Study.of(self.store.read(self._entry(history), revision.number))

    def rename(self, owner: str, study_id: str, title: str) -> None:
        if not 0 < len(title.strip()) <= limits.TITLE_CHARACTERS:
            raise InputError(f"A study's name has 1 to {limits.TITLE_CHARACTERS} characters.")
        history = self.owned(owner, study_id)
        history.annotate(title=title.strip())
        self.keep(history)
        history.notify()

    def copy(self, owner: str, study_id: str) -> None:
        original = self.owned(owner, study_id)
        history = History(owner, original.study, original.screen)
        history.branch_off()
        with self._writing:
            self._write(history)

    def delete(self, owner: str, study_id: str) -> None:
        with self._writing:
            if self.store.entries(id=study_id, owner=owner):
                self.store.delete(study_id)
            if (history := self._open.get(study_id)) and history.owner == owner:
                history.deleted, history.token = True, None
                history.notify()

    def _find(self, **match: str) -> History | None:
        """What is open wins over the disk, unless another server has since written there."""
        with self._writing:
            for entry in self.store.entries(**match):
                known = self._open.get(entry.id)
                if known is None or known.version == known.stored_version != entry.version:
                    known = self._open[entry.id] = self._read(entry)
            with self._queueing:
                candidates = [history for history in self._open.values() if not history.deleted]
        found = (h for h in candidates if all(getattr(h, k) == v for k, v in match.items()))
        return next(found, None)

    def _read(self, entry: Entry) -> History:
        contents = self.store.read(entry)
        study = Study.of(contents)
        history = History(entry.owner, study, Screen(study.output, study.view))
        with suppress(msgspec.ValidationError):  # A later release may have other pages.
            history.screen = msgspec.convert(entry.screen, Screen)
        revisions = {number: Revision(number, label, None, 0) for number, label in entry.steps}
        history.revisions, history.current = list(revisions.values()), revisions[entry.current]
        history.current.study, history.current.stored_models = study, len(contents.models)
        history.version = history.stored_version = entry.version
        history.token, history.modified = entry.token, entry.modified
        return history

    def _save(self, history: History) -> None:
        before = history.problem, history.stored_notes, history.id
        try:
            if not history.deleted:
                self._write(history)
            history.problem = ""
        except Exception as error:  # One study's failure must not keep the others from the disk.
            if not isinstance(error, InputError):
                logging.getLogger(__name__).exception("A study could not be stored")
            history.problem = str(error)
            _later(_RETRY, lambda: self.keep(history) if history.listeners else None)
        if before != (history.problem, history.stored_notes, history.id):
            history.notify()

    def _write(self, history: History) -> None:
        with history.lock:
            entry = self._entry(history)
            loaded = {r: r.study.contents() for r in history.revisions if r.study}
        new = {r.number: c for r, c in loaded.items() if len(c.models) != r.stored_models}
        try:
            self.store.write(entry, new, over=history.stored_version)
        except Conflict:
            if entry.version != history.stored_version:
                history.branch_off()
                history.remark = (
                    "Another server changed this study too. Your changes are kept as a copy, and "
                    "both are under Studies."
                )
                self._open.pop(entry.id, None)
                self._open[history.id] = history
                self._write(history)
            return
        with history.lock:
            history.stored_version, history.stored_notes = entry.version, entry.notes
            near = {history.neighbour(step) for step in (-1, 0, 1)}
            for revision, contents in loaded.items():
                revision.stored_models = len(contents.models)
                revision.study = revision.study if revision in near else None

    @staticmethod
    def _entry(history: History) -> Entry:
        study = history.study
        return Entry(
            id=history.id,
            owner=history.owner,
            title=study.title,
            notes=study.notes,
            steps=tuple((revision.number, revision.label) for revision in history.revisions),
            current=history.current.number,
            screen=msgspec.to_builtins(history.screen),
            n_runs=study.dataset.table.n_rows,
            modified=history.modified,
            token=history.token,
            version=history.version,
        )


def latest(history: History) -> Study:
    """The study on the output and view that were looked at last."""
    with suppress(InputError):
        screen = history.screen
        return replace(history.study, output=screen.output, view=screen.view).prepared()
    return history.study


def _later(seconds: float, function: Callable[[], None]) -> None:
    timer = threading.Timer(seconds, function)
    timer.daemon = True
    timer.start()
