"""A study file that several commands may change at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ridge_explorer.errors import InputError
from ridge_explorer.study.disk import locked, read_file, write_atomically
from ridge_explorer.study.saving.file import from_bytes, to_bytes
from ridge_explorer.study.study import Study


class SharedFile:
    """Read it and write it inside one `with file.held()`, and no other command's change is lost."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known: tuple[bytes, Study] | None = None

    @contextmanager
    def held(self) -> Iterator[Study]:
        """The study as the file has it now."""
        self.read()  # A name that is mistyped gets no lock file.
        with locked(self.path):
            yield self.read()

    def read(self) -> Study:
        """Unlike `open_study`, this also opens a study with too few good runs to be analysed."""
        name, content = read_file(self.path)
        if not self._known or self._known[0] != content:
            try:
                contents = from_bytes(content)
            except InputError as error:
                raise InputError(f"{name}: {error}") from error
            try:
                self._known = content, Study.of(contents)
            except InputError:
                self._known = content, Study(contents.document, contents.output, contents.view)
        return self._known[1]

    def write(self, study: Study) -> None:
        """With the models that it has. None is fitted for the purpose."""
        write_atomically(self.path, content := to_bytes(study.contents()))
        self._known = content, study
