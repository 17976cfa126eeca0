from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.model import util as model_util

from ridge_explorer.plots.shadows import ShadowPlots
from ridge_explorer.ui.theme import plot_theme
from ridge_explorer.ui.workarounds import remember_defaults, walk_quickly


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
