"""State that outlives a connection: studies kept for a reload, and presentations to follow."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ridge_explorer import limits
from ridge_explorer.state.session import PRESENTED, Session

Snapshot = dict[str, Any]


def new_token() -> str:
    return secrets.token_urlsafe(24)


def snapshot(session: Session) -> Snapshot:
    return {name: getattr(session, name) for name in PRESENTED}


@dataclass(eq=False)
class Presentation:
    """The presenter's latest state, and whom to tell when it changes. Nothing flows back."""

    latest: Snapshot
    token: str = field(default_factory=new_token)
    followers: list[Callable[[], None]] = field(default_factory=list)
    ended: bool = False

    def publish(self, latest: Snapshot) -> None:
        self.latest = latest
        for notify in list(self.followers):
            notify()

    def end(self) -> None:
        self.ended = True
        self.publish(self.latest)


@dataclass(eq=False)
class Kept:
    latest: Snapshot
    presentation: Presentation | None = None
    left: float | None = None
    """When its tab was closed, or None while it is open."""


class Keeper:
    """Kept state by browser and tab.

    The tab's id is in the URL, but the browser's secret is a cookie, so a copied URL opens nothing.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._kept: dict[tuple[str, str], Kept] = {}
        self._clock, self._lock = clock, threading.Lock()

    def keep(self, browser: str, tab: str, kept: Kept) -> None:
        with self._lock:
            self._kept[browser, tab] = kept
        self.sweep()

    def find(self, browser: str, tab: str) -> Kept | None:
        self.sweep()
        return self._kept.get((browser, tab))

    def presentation(self, token: str) -> Presentation | None:
        self.sweep()
        shown = (kept.presentation for kept in list(self._kept.values()))
        return next((p for p in shown if p and p.token == token and not p.ended), None)

    def leave(self, kept: Kept) -> None:
        kept.left = self._clock()
        self.sweep()

    def sweep(self) -> None:
        """Forget closed tabs that have expired, then the oldest while there are too many."""
        with self._lock:
            closed = [(k.left, key) for key, k in self._kept.items() if k.left is not None]
            for left, key in sorted(closed):
                expired = self._clock() - left > 3600 * limits.KEPT_HOURS
                if not expired and not self._crowded():
                    return
                del self._kept[key]

    def _crowded(self) -> bool:
        tables = {kept.latest["study"].dataset.table for kept in self._kept.values()}
        cells = sum(table.n_rows * len(table.columns) for table in tables)
        return len(self._kept) > limits.KEPT_STUDIES or cells > limits.KEPT_CELLS
