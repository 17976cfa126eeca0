"""Files on this machine, for the command line and scripts. No path from a browser gets here."""

import os
import tempfile
from pathlib import Path

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.study.file import from_bytes
from ridge_explorer.study.sources import File
from ridge_explorer.study.study import Record


def read_file(path: Path) -> File:
    try:
        limits.at_most(path.stat().st_size, limits.FILE_BYTES, f"bytes in {path.name}")
        return path.name, path.read_bytes()
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}.") from error


def open_study(path: str | Path) -> Record:
    """A saved study, as a record with `.study`, `.view`, `.pinned` and `.notes`."""
    name, content = read_file(Path(path))
    try:
        return from_bytes(content)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with the whole of `content`, or leave it as it was."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with (partial := Path(folder) / "partial").open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror}.") from error
