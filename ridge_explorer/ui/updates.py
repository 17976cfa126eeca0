"""How changes to a page reach the browser: together, in order, and none lost."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import panel as pn


@contextmanager
def together() -> Iterator[None]:
    """Send the changes made inside as one message. Every callback that changes a page needs this.

    Bokeh sends other changes by a route of its own, on which they can overtake these or be
    overtaken. Panel's hold discards changes until the page has loaded, so those go Bokeh's way.
    """
    with pn.io.hold() if pn.state.loaded else nullcontext():
        yield
