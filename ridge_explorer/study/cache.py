"""Results computed once, however many threads or visitors ask for them."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import checkpoint

_may_compute = ContextVar("may_compute", default=True)


class NotReady(Exception):
    """A result was asked for inside `ready_only` before it had been computed."""


@contextmanager
def ready_only() -> Iterator[None]:
    """Inside this block, asking for a result that would take work raises `NotReady`."""
    token = _may_compute.set(False)
    try:
        yield
    finally:
        _may_compute.reset(token)


@dataclass
class _Entry:
    value: Any = None
    finished: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


class Cache:
    """Results by their frozen specification. The least recently used are forgotten."""

    def __init__(self, most: int = 400) -> None:
        self._most = most
        self._entries: dict[Hashable, _Entry] = {}
        self._lock = threading.Lock()

    def get[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        *_, value = self.stream(key, lambda: iter([compute()]))
        return value

    def stream[T](self, key: Hashable, stages: Callable[[], Iterator[T]]) -> Iterator[T]:
        """Ever better versions of a result, or just the last if it is known.

        While another thread computes it, this one passes on that thread's stages, and takes over
        if that one is stopped.
        """
        entry, seen = self._entry(key), None
        while not entry.finished:
            if not _may_compute.get():
                raise NotReady
            if entry.lock.acquire(timeout=0.03):
                try:
                    with one_blas_thread:
                        for seen in () if entry.finished else stages():
                            entry.value = seen
                            yield seen
                    entry.finished = True
                finally:
                    entry.lock.release()
            else:
                checkpoint()
                if entry.value is not seen:
                    seen = entry.value
                    yield seen
        if entry.value is not seen or seen is None:
            yield entry.value

    def peek(self, key: Hashable) -> Any:
        """The finished result, or None."""
        entry = self._entries.get(key)
        return entry.value if entry and entry.finished else None

    def put(self, key: Hashable, value: object) -> None:
        entry = self._entry(key)
        entry.value, entry.finished = value, True

    def _entry(self, key: Hashable) -> _Entry:
        with self._lock:
            entry = self._entries[key] = self._entries.pop(key, _Entry())
            if len(self._entries) > self._most:
                del self._entries[next(iter(self._entries))]
            return entry
