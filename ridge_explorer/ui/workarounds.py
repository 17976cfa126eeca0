"""What works around Panel and Bokeh through their private parts. Each can go when they mend it."""

import panel_material_ui as mui
import param
from bokeh.document import Document
from panel.custom import JSComponent
from panel.io import document as panel_document


class LocalLayout(JSComponent):
    """Bokeh lays out every plot of every page again whenever any text or plot changes.

    CSS decides where each "card" is, so a change inside one need go no further, and a hidden "page"
    need not be laid out at all.
    """

    _esm = """
    export function render({view}) {
      // Each tick label would ask for CSS variables that nobody sets, and so restyle the page.
      Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => ""
      // A button that is held for 0.3 s before the mouse moves would never start a drag.
      Bokeh.require("core/ui_gestures").UIGestures.press_threshold = 2 ** 30
      let base = view
      while (!Object.hasOwn(base, "layoutable_views")) base = Object.getPrototypeOf(base)
      const is = ({model}, kind) => model.css_classes.includes(kind)
      const {compute_layout, invalidate_layout} = base
      const {get} = Object.getOwnPropertyDescriptor(base, "layoutable_views")
      Object.defineProperty(base, "layoutable_views", {
        get() { return get.call(this).filter((part) => part.model.visible || !is(part, "page")) },
      })
      base.compute_layout = function () {
        if (!is(this, "card") || !this.bbox.height) return compute_layout.call(this)
        // A card that was built while hidden can be resized before its plot has a layout.
        if (this.child_views.some((part) => part.model.type == "Figure" && !part.layout))
          this.update_layout()
        this.measure_layout()
        this.update_bbox()
        this._compute_layout()
        this.after_layout()
      }
      base.invalidate_layout = function () {
        if (!is(this, "card") || !this.bbox.height) return invalidate_layout.call(this)
        const bare = !this.layout
        this.update_layout()
        // The layouts around a card list it only while it has a plot.
        bare == !this.layout ? this.compute_layout() : invalidate_layout.call(this)
      }
      // A plot can miss a resize when a layout around it is measured first, and then overflows.
      setInterval(() => {
        for (const view of Bokeh.index.all_views()) {
          if (view.model.type != "Figure") continue
          const {bbox} = view, drawn = view.canvas_view.bbox
          const off = Math.hypot(bbox.width - drawn.width, bbox.height - drawn.height)
          if (off > 2 && bbox.height && view.el.offsetParent) view.compute_layout()
        }
      }, 400)
    }
    """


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
