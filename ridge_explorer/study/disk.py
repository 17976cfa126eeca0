"""Files on this machine, for the command line and scripts. No path from a browser gets here."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from filelock import FileLock, Timeout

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


def check_writable(path: Path) -> None:
    """Refuse a path that could not be written, before the work whose result goes there."""
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"Could not write {path}: there is no such folder.")
    if path.is_dir():
        raise InputError(f"Could not write {path}: it is a folder.")
    if not os.access(folder, os.W_OK):
        raise InputError(f"Could not write {path}: its folder is read-only.")


@contextmanager
def locked(
    path: Path, purpose: str = "lock", waiting: Callable[[], None] | None = None
) -> Iterator[None]:
    """Wait until no other process holds `path` for this purpose. A lock dies with its process."""
    check_writable(path)
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.{purpose}"))
    try:
        try:
            lock.acquire(timeout=1 if waiting else -1)
        except Timeout:
            assert waiting
            waiting()
            lock.acquire()
    except OSError as error:
        raise InputError(f"Could not lock {path}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def remove_drafts(path: Path) -> None:
    """Remove what `write_atomically` leaves beside `path` if its process is killed."""
    target = path.resolve()
    for folder in target.parent.glob(f"{_draft(target)}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _draft(target: Path) -> str:
    return f".saving-{zlib.crc32(os.fsencode(target.name)):08x}-"


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with the whole of `content`, or leave it as it was. It keeps its mode."""
    try:
        target = path.resolve()
        with tempfile.TemporaryDirectory(prefix=_draft(target), dir=target.parent) as folder:
            with (partial := Path(folder) / "partial").open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror}.") from error
