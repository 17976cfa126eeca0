"""Files on this machine, for the command line and scripts. No path from a browser gets here."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from ridge_explorer import limits
from ridge_explorer.errors import InputError

File = tuple[str, bytes]
"""A file's name and content."""


def read_file(path: Path) -> File:
    try:
        limits.at_most(path.stat().st_size, limits.FILE_BYTES, f"bytes in {path.name}")
        return path.name, path.read_bytes()
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}.") from error


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with the whole of `content`, or leave it as it was. It keeps its mode."""
    try:
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            with (partial := Path(folder) / "partial").open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror}.") from error
