"""What works around Panel through its private parts. Each can go when Panel no longer needs it."""

import panel_material_ui as mui
import param
from bokeh.document import Document
from panel.io import document as panel_document


class QuietPage(mui.Page):
    def _param_change(self, *events: param.parameterized.Event) -> None:
        """Passing on the unused busy flag would walk the whole document twice per widget event."""
        if wanted := [event for event in events if event.name != "busy"]:
            super()._param_change(*wanted)


class Tabs(mui.TabMenu):
    def _handle_msg(self, _: object) -> None:
        """A click also changes `active`. Heard twice, quick clicks could end on the wrong tab."""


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
