"""Ctrl-C and SIGTERM both unwind a command, so that it keeps its results and ends its workers."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_TIDYING_SECONDS = 2.0


class Terminated(KeyboardInterrupt):
    """SIGTERM arrived."""


@contextmanager
def stopped_by_signals() -> Iterator[None]:
    """A second signal straight after the first does not cut the tidying short."""
    deaf_until = 0.0

    def stop(number: int, _: object) -> None:
        nonlocal deaf_until
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + _TIDYING_SECONDS
            raise Terminated if number == signal.SIGTERM else KeyboardInterrupt

    main = threading.current_thread() is threading.main_thread()
    before = {n: signal.signal(n, stop) for n in (signal.SIGINT, signal.SIGTERM) if main}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
