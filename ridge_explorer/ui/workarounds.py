"""What works around Panel and Bokeh through their private parts. Each can go when they mend it."""

from collections.abc import Callable
from typing import Any

import panel_material_ui as mui
import param
from bokeh.core.has_props import HasProps
from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.document import Document
from bokeh.model import Model
from bokeh.model import util as model_util
from panel.custom import JSComponent


class Script(JSComponent):
    """A component in plain JavaScript. Marked as bundled, it skips Panel's slow compiler."""

    def _get_properties(self, doc: Document | None) -> dict[str, Any]:
        return super()._get_properties(doc) | {"bundle": type(self).__qualname__}


class QuietPage(mui.Page):
    def _param_change(self, *events: param.parameterized.Event) -> None:
        """Passing on the unused busy flag would walk the whole document twice per widget event."""
        if wanted := [event for event in events if event.name != "busy"]:
            super()._param_change(*wanted)


class Tabs(mui.TabMenu):
    def _handle_msg(self, _: object) -> None:
        """A click also changes `active`. Heard twice, quick clicks could end on the wrong tab."""


def remember_defaults() -> None:
    """Stop Bokeh from working out and validating a property's default each time that it is read.

    That took nearly half of the time to build a page. Only defaults that cannot change are kept.
    """
    work_out, is_unstable = PropertyDescriptor._get_default, PropertyDescriptor.has_unstable_default
    defaults: dict[tuple[object, type], object] = {}
    unstable: dict[tuple[object, type], bool] = {}

    def has_unstable_default(self: PropertyDescriptor[Any], obj: HasProps) -> bool:
        if (key := (self, type(obj))) not in unstable:
            unstable[key] = is_unstable(self, obj)
        return unstable[key]

    def get_default(self: PropertyDescriptor[Any], obj: HasProps) -> object:
        if self.name in obj.__dict__.get("__themed_values__", ()):
            return work_out(self, obj)
        if (key := (self, type(obj))) in defaults:
            return defaults[key]
        value = work_out(self, obj)
        if isinstance(value, str | int | float | None) and not has_unstable_default(self, obj):
            defaults[key] = value
        return value

    PropertyDescriptor.has_unstable_default = has_unstable_default  # type: ignore[method-assign]
    PropertyDescriptor._get_default = get_default  # type: ignore[method-assign]


def walk_quickly() -> None:
    """Bokeh walks every model of the page whenever one is added, and reads all its properties.

    A plain default is no model, so only the values that an object holds need a visit.
    """
    visit = model_util.visit_value_and_its_immediate_references

    def visit_held(value: Any, visitor: Callable[[Model], None]) -> None:
        if not isinstance(value, HasProps):
            return visit(value, visitor)
        held = value._unstable_default_values | value._property_values
        for name in value.properties_with_refs():
            if name in held:
                visit(held[name], visitor)

    model_util.visit_immediate_value_references = visit_held
