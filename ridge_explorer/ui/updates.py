"""How changes to a page reach the browser: together, in order, and none lost."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import panel as pn
from bokeh.document import Document
from panel.io import document as panel_document


@contextmanager
def together() -> Iterator[None]:
    """Send the changes made inside as one message. Every callback that changes a page needs this.

    Bokeh sends other changes by a route of its own, on which they can overtake these or be
    overtaken. Panel's hold discards changes until the page has loaded, so those go Bokeh's way.
    """
    with pn.io.hold() if pn.state.loaded else nullcontext():
        yield


def mend_queue() -> None:
    """Stop Panel 1.9 from stranding a message that was queued during the write of another.

    Its writer clears a flag when it finishes, and the next one gives up if the flag is clear.
    """
    if not hasattr(panel_document, "_WRITE_MSGS"):
        return
    write = panel_document._dispatch_msgs

    async def write_queued(document: Document) -> None:
        if document in panel_document._WRITE_MSGS:
            panel_document._WRITE_BLOCK[document] = True
        await write(document)

    panel_document._dispatch_msgs = write_queued
