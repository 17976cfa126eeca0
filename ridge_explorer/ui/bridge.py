"""What only the browser can do: keep a cookie, rewrite the URL, save a file, hear Escape."""

import param
from panel.custom import JSComponent

COOKIE = "ridge_explorer"


class Bridge(JSComponent):
    cookie = param.String(doc="The browser's secret, to be stored for as long as studies are kept.")
    query = param.String(doc="Replaces the URL's, without adding to the Back button's history.")
    escape = param.Event(doc="The Escape key was pressed.")

    _esm = """
    export function render({model}) {
      const secure = location.protocol == "https:" ? "; Secure" : ""
      document.cookie = `ridge_explorer=${model.cookie}; max-age=2592000; SameSite=Lax${secure}`
      const rewrite = () => history.replaceState(null, "", `?${model.query}`)
      model.on("query", rewrite)
      rewrite()
      // A plot can miss a resize when a layout around it is measured first, and then overflows.
      setInterval(() => {
        for (const view of Bokeh.index.all_views()) {
          const {bbox} = view, drawn = view.model.type == "Figure" && view.canvas_view.bbox
          const off = drawn && Math.hypot(bbox.width - drawn.width, bbox.height - drawn.height)
          if (off > 2 && bbox.height) return view.compute_layout()
        }
      }, 400)
      addEventListener("keydown", ({key}) => { if (key == "Escape") model.send_msg("escape") })
      model.on("msg:custom", ({filename, content}) => {
        const link = document.createElement("a")
        link.href = URL.createObjectURL(new Blob([content]))
        link.download = filename
        link.click()
        setTimeout(() => URL.revokeObjectURL(link.href), 60000)
      })
    }
    """

    def _handle_msg(self, _: str) -> None:
        self.escape = True

    def save(self, filename: str, content: bytes) -> None:
        self._send_msg({"filename": filename, "content": content})
