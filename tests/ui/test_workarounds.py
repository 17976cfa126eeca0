import asyncio
from concurrent.futures import ThreadPoolExecutor

from bokeh.document import Document
from bokeh.document.events import TitleChangedEvent
from bokeh.protocol import Protocol
from panel.io.document import extra_socket_handlers, schedule_write_events

from ridge_explorer.ui.workarounds import mend_queue


class SlowSocket:
    """Stands in for a connection and its socket."""

    def __init__(self):
        self._socket, self.protocol = self, Protocol()
        self.titles, self.first_write = [], asyncio.Future()

    def write(self, _, msg):
        self.titles += [event["title"] for event in msg.content["events"]]
        return [self.first_write]


def test_an_update_queued_as_another_finishes_is_sent(monkeypatch):
    async def send_two():
        document, socket = Document(), SlowSocket()
        monkeypatch.setitem(extra_socket_handlers, SlowSocket, socket.write)
        schedule_write_events(document, [socket], [TitleChangedEvent(document, "first")])
        await asyncio.sleep(0)
        socket.first_write.set_result(None)
        schedule_write_events(document, [socket], [TitleChangedEvent(document, "second")])
        for _ in range(10):
            await asyncio.sleep(0)
        return socket.titles

    mend_queue()
    with ThreadPoolExecutor() as pool:  # Playwright may have a loop running on this thread.
        assert pool.submit(asyncio.run, send_two()).result() == ["first", "second"]
