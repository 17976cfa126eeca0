import asyncio
from concurrent.futures import ThreadPoolExecutor

from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import TitleChangedEvent
from bokeh.model import util as model_util
from bokeh.protocol import Protocol
from panel.io.document import extra_socket_handlers, schedule_write_events

from ridge_explorer.plots.shadows import ShadowPlots
from ridge_explorer.ui.theme import plot_theme
from ridge_explorer.ui.workarounds import mend_queue, remember_defaults, walk_quickly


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


def test_remembered_defaults_are_bokehs_own_under_each_theme_and_are_never_shared(monkeypatch):
    for name in "_get_default", "has_unstable_default":
        monkeypatch.setattr(PropertyDescriptor, name, getattr(PropertyDescriptor, name))
    remember_defaults()
    plots, checked = [ShadowPlots().plane for _ in range(2)], 0
    for plot, dark in zip(plots, (False, True), strict=True):
        Document(theme=plot_theme(dark)).add_root(plot)
        for model in plot.references():
            for name in set(model.properties()) - set(model._property_values):
                descriptor = model.lookup(name)
                if isinstance(descriptor, PropertyDescriptor):
                    own = descriptor.instance_default(model)
                    if isinstance(own, str | int | float | None):
                        assert repr(descriptor._get(model)) == repr(own), (model, name)
                        checked += 1
    assert checked > 1000
    assert [plot.background_fill_color for plot in plots] == ["#ffffff", "#121212"]
    plots[0].css_classes.append("mine")
    assert plots[1].css_classes == [] and not plots[0].references() & plots[1].references()


def test_the_quick_walk_finds_every_model_that_a_browser_is_sent(monkeypatch):
    name = "visit_immediate_value_references"
    monkeypatch.setattr(model_util, name, getattr(model_util, name))
    walk_quickly()
    plot, serializer = ShadowPlots().plane, Serializer()
    Document(theme=plot_theme(True)).add_root(plot)
    serializer.encode(plot)
    sent = {reference["id"] for reference in serializer._references.values()}
    assert {model.id for model in plot.references()} == sent and len(sent) > 50
