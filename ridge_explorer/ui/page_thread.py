"""How background jobs and other visitors get something done on a page."""

from collections.abc import Callable, Iterator
from contextvars import Context
from functools import partial

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc

from ridge_explorer.ui.updates import together

_PAUSE = 0.03


class PageThread:
    """Runs functions on a page's thread, from any thread.

    They wait until the page has loaded, so that it is drawn once before it changes.
    """

    def __init__(self, document: Document) -> None:
        server = document.session_context.server_context.application_context
        self._document, self._loop = document, server.io_loop.asyncio_loop
        self._waiting: list[Callable[[], None]] | None = []
        self.pending: list[Callable[[], None]] = []
        pn.state.onload(self._loaded)

    def __call__(self, function: Callable[[], None]) -> None:
        # A callback added from another thread can be lost while the document is on hold, and
        # would inherit that job's progress watcher.
        self.pending.append(function)
        self._loop.call_soon_threadsafe(self._add, function, context=Context())

    def in_steps(self, steps: Iterator[None]) -> None:
        """Run a generator, and serve other visitors at each of its yields."""

        def step() -> None:
            for _ in steps:
                self.pending.append(step)
                self._loop.call_later(_PAUSE, self._add, step, context=Context())
                return

        step()

    def _add(self, function: Callable[[], None]) -> None:
        if self._document.session_context:
            self._document.add_next_tick_callback(partial(self._run, function))

    def _run(self, function: Callable[[], None]) -> None:
        self.pending.remove(function)
        if self._waiting is not None:
            self._waiting.append(function)
            return
        with set_curdoc(self._document), together():
            function()

    def _loaded(self) -> None:
        waiting, self._waiting = self._waiting or [], None
        for function in waiting:
            self(function)
