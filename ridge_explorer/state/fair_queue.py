"""First come, first served: how busy jobs share the cores."""

import threading
from collections import deque


class FairQueue:
    """A semaphore that hands a released turn to the longest waiter, so nobody takes it back."""

    def __init__(self, count: int) -> None:
        self._free, self._lock = count, threading.Lock()
        self._waiting: deque[threading.Event] = deque()

    def take(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._waiting.append(granted := threading.Event())
        granted.wait()

    def give(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1
