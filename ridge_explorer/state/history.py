"""A study that is open in the app. All its tabs share one, so none can overwrite another."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from ridge_explorer import limits
from ridge_explorer.state.screen import Screen
from ridge_explorer.state.study_file import Version
from ridge_explorer.study.study import Study


@dataclass(eq=False)
class Revision:
    """`label` names the edit that made it. Once stored, `study` may be None until it is read.

    `stored_models` counts the fitted models that were stored with it, and is None before that.
    `followed` is the version of the server's study file that it is known to be up to date with.
    """

    number: int
    label: str
    study: Study | None
    stored_models: int | None = None
    followed: Version | None = None


class History:
    """`study` is the current revision with the latest title and notes, which Undo leaves alone.

    `version` counts the user's changes, and `stored_version` is the one on disk. `problem` says
    why they differ, if a write failed. `token` is the secret of the shared link.

    Tabs run at once, so a tab holds `editing` from reading the study until it has changed it.
    Jobs never take that. `lock` only keeps the attributes consistent.
    """

    def __init__(self, owner: str, study: Study, screen: Screen) -> None:
        self.owner, self.study, self.screen = owner, study, screen
        self.current = Revision(0, "", study)
        self.revisions = [self.current]
        self.version, self.modified = 0, time.time()
        self.stored_version: int | None = None
        self.stored_notes, self.problem, self.remark = study.notes, "", ""
        self.token: str | None = None
        self.deleted = False
        self.listeners: list[Callable[[], None]] = []
        self.lock, self.editing = threading.RLock(), threading.RLock()

    @property
    def id(self) -> str:
        return self.study.document.id

    def neighbour(self, step: int) -> Revision | None:
        """The revision that Undo (−1) or Redo (+1) leads to."""
        with self.lock:
            position = self.revisions.index(self.current) + step
            return self.revisions[position] if 0 <= position < len(self.revisions) else None

    def commit(self, label: str, study: Study) -> None:
        with self.lock:
            revision = Revision(self.version + 1, label, study, followed=self.current.followed)
            earlier = self.revisions[: self.revisions.index(self.current) + 1]
            self.revisions = [*earlier[-limits.UNDO_STEPS :], revision]
            self.move_to(revision, study)

    def amend(self, study: Study) -> None:
        """Replace the current revision. That is no step of Undo, and stores no untouched study."""
        with self.lock:
            untouched = not self.version
            revision = Revision(0 if untouched else self.version + 1, self.current.label, study)
            self.revisions = [revision if r is self.current else r for r in self.revisions]
            self.move_to(revision, study)
            self.version = 0 if untouched else self.version

    def move_to(self, revision: Revision, study: Study) -> None:
        with self.lock:
            kept = {name: getattr(self.study.document, name) for name in ("id", "title", "notes")}
            self.current, revision.study, self.study = revision, study, study
            self.annotate(**kept)

    def annotate(self, **changes: str) -> None:
        """Change the title or the notes."""
        with self.lock:
            self.study = self.study.apply(replace, **changes)
            self.version, self.modified = self.version + 1, time.time()

    def share(self, token: str | None) -> None:
        with self.lock:
            self.token, self.version = token, self.version + 1

    def branch_off(self) -> None:
        """Go on as a copy of the study: a new one, unshared and with nothing to undo."""
        with self.lock:
            self.study = self.study.copy().apply(replace, title=f"{self.study.title} (copy)")
            self.current = Revision(self.version, "", self.study)
            self.revisions, self.stored_version, self.token = [self.current], None, None
            self.version += 1

    def notify(self) -> None:
        for listener in list(self.listeners):
            listener()
