"""How background jobs and other visitors get something done on a page."""

from collections.abc import Callable
from contextvars import Context
from functools import partial

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc

from ridge_explorer.ui.updates import together


class PageThread:
    """Runs functions on a page's thread, from any thread."""

    def __init__(self, document: Document) -> None:
        server = document.session_context.server_context.application_context
        self._document, self._loop = document, server.io_loop.asyncio_loop
        self._waiting: list[Callable[[], None]] | None = []
        self._pending: list[Callable[[], None]] = []
        pn.state.onload(lambda: self(self._loaded))

    def __call__(self, function: Callable[[], None]) -> None:
        # A callback added from another thread can be lost while the document is on hold, and
        # would inherit that job's progress watcher.
        self._pending.append(function)
        self._loop.call_soon_threadsafe(self._add, function, context=Context())

    @property
    def busy(self) -> bool:
        return bool(self._pending or self._waiting)

    def once_loaded(self, function: Callable[[], None]) -> None:
        """From the page's thread: change the frame, but not while the browser is drawing it."""
        if self._waiting is None:
            function()
        else:
            self._waiting.append(function)

    def _add(self, function: Callable[[], None]) -> None:
        if self._document.session_context:
            self._document.add_next_tick_callback(partial(self._run, function))

    def _run(self, function: Callable[[], None]) -> None:
        self._pending.remove(function)
        with set_curdoc(self._document), together():
            function()

    def _loaded(self) -> None:
        waiting, self._waiting = self._waiting or [], None
        with self._document.models.freeze():
            for function in waiting:
                function()
