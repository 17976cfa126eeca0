"""The study file that the server was started on, which another process may be writing."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ridge_explorer.study.cache import Cache
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.document import new_id
from ridge_explorer.study.study import Study

Stamp = tuple[int, ...]
"""What tells one version of a file from the next."""


class Version(NamedTuple):
    """One that a study has been brought up to date with, and the runs that it had pending."""

    stamp: Stamp
    pending: tuple[Design, ...]


class StudyFile:
    """`read` opens it with the command line's options. Each version is read once for all tabs."""

    def __init__(self, path: Path, read: Callable[[], Study]) -> None:
        self._path, self._read, self._versions = path, read, Cache(most=1)
        self.name, self._ids = path.name, set[str]()
        self.latest = self.study(self.stamp())

    def stamp(self) -> Stamp:
        try:
            status = self._path.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def study(self, stamp: Stamp) -> Study:
        """The file as it was at `stamp`, or later."""
        self.latest = self._versions.get(stamp, self._read)
        self._ids.add(self.latest.document.id)
        return self.latest

    def id_for(self, study: Study) -> str:
        """A visitor's study has the file's id in its own, so it follows after a restart too."""
        own = study.document.id in self._ids
        return f"{study.document.id}-{new_id()}" if own else new_id()

    def is_source_of(self, study_id: str) -> bool:
        return source_id(study_id) in self._ids


def source_id(study_id: str) -> str:
    """The id in the file that a visitor's study came from."""
    return study_id.rpartition("-")[0]
