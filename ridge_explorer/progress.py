"""How long computations report progress and get stopped, without knowing who is watching.

A computation loops through `track`, or calls `checkpoint` now and then. Whoever runs it may
install a watcher with `watched`. The watcher can draw a bar, wait its turn or raise `Cancelled`.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

Watcher = Callable[[str, float], None]


@dataclass
class _Watch:
    watcher: Watcher
    loops: list[tuple[str, int, int]] = field(default_factory=list)


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Call `watcher(label, fraction done)` at every checkpoint reached inside the block."""
    token = _watch.set(_Watch(watcher))
    try:
        yield
    finally:
        _watch.reset(token)


def checkpoint() -> None:
    """A place where the work may be paused or stopped."""
    if watch := _watch.get():
        fraction = 0.0
        for _, done, total in reversed(watch.loops):
            fraction = (done + fraction) / total
        watch.watcher(watch.loops[0][0] if watch.loops else "", fraction)


def track[T](items: Collection[T], label: str) -> Iterator[T]:
    """Iterate with a checkpoint before each item. Nested loops fill their parent's step."""
    watch = _watch.get()
    if watch is None:
        yield from items
        return
    depth = len(watch.loops)
    try:
        for done, item in enumerate(items):
            watch.loops[depth:] = [(label, done, len(items))]
            checkpoint()
            yield item
    finally:
        del watch.loops[depth:]
