"""What the server's process needs once, whichever way it was started."""

import gc
import logging
import sys
import threading
from functools import cache
from importlib import import_module

from bokeh.settings import settings
from tornado.websocket import WebSocketClosedError

from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.state.library import Library
from ridge_explorer.store.database import Store
from ridge_explorer.ui.workarounds import remember_defaults, walk_quickly

_setting_up = threading.Lock()


def set_up() -> Library:
    """Set up the process on its first visit, and return what keeps its studies."""
    with _setting_up:  # First visits can come at once, and must all get the same library.
        return _set_up()


@cache
def _set_up() -> Library:
    sys.setswitchinterval(0.001)  # A busy job then keeps the pages waiting 1 ms at a time, not 5.
    one_blas_thread.from_now_on()
    remember_defaults()
    walk_quickly()
    logging.getLogger("asyncio").addFilter(_not_a_closed_tab)
    import_module("ridge_explorer.ridge.alternating")  # Or the first fit would wait for pymanopt.
    # A browser learns of components as it connects. Panel tells only one browser of a later one.
    for module in "lists", "learn.player":
        import_module(f"ridge_explorer.ui.{module}")
    settings.perform_document_validation = False  # It would walk every model for each visit.
    gc.freeze()  # The libraries' objects live for ever, so collections need not visit them.
    return Library(Store())


def _not_a_closed_tab(record: logging.LogRecord) -> bool:
    """A visitor who leaves in the middle of an update is no error."""
    return not (record.exc_info and isinstance(record.exc_info[1], WebSocketClosedError))
