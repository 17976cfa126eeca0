"""Two controls drawn by the browser, because hundreds of separate widgets would be slow."""

from collections.abc import Callable, Iterable, Sequence

import param

from ridge_explorer.ui.messages import Talking

_STYLE = """
:host { font-size: 13px; font-variant-numeric: tabular-nums; min-height: 0; }
.scroll { position: absolute; inset: 0; overflow: auto; }
table { border-collapse: separate; border-spacing: 0; }
th, td { padding: 3px 9px; text-align: right; white-space: nowrap; }
th { position: sticky; top: 0; border-bottom: 1px solid #8888;
  background: var(--mui-palette-background-paper); }
th:first-child, td:first-child { text-align: left; }
[tabindex] { cursor: pointer; }
tbody tr { scroll-margin-top: 28px; }
tr[aria-selected=true] { background: #d55e0033; font-weight: 600; }
.sliders { display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr) 96px; gap: 3px 8px;
  align-content: start; align-items: center; padding: 2px 4px; }
.sliders span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
input { font: inherit; color: inherit; background: none; accent-color: #3d8fc6; min-width: 0; }
input[type=text] { border: 1px solid #8886; border-radius: 4px; text-align: right; }
"""


class _Filling(Talking):
    _stylesheets = [_STYLE]  # noqa: RUF012

    def __init__(self, **listeners: Callable[..., None]) -> None:
        super().__init__(listeners, sizing_mode="stretch_both", margin=(2, 8, 6, 8), min_height=60)


class RowTable(_Filling):
    """Calls `pick(row, extend)` on a click or Enter, and `sort(column)`, if it was given them.

    If given `span(row)`, it calls that for a pick with Shift held.
    """

    content = param.Dict(default={"header": [], "rows": [], "note": "", "heard": []})
    chosen = param.List()

    _esm = """
    export function render({model}) {
      const box = Object.assign(document.createElement("div"), {className: "scroll"})
      const act = (element, message) => {
        element.onclick = (event) => model.send_msg(message(event))
        element.onkeydown = (event) => {
          const next = {ArrowDown: element.nextSibling, ArrowUp: element.previousSibling}[event.key]
          if (next) next.focus()
          else if (event.key == "Enter" || event.key == " ") element.onclick(event)
          else return
          event.preventDefault()
        }
      }
      const rows = () => [...box.querySelectorAll("tbody tr")]
      const mark = () => {
        rows().forEach((row, k) => row.setAttribute("aria-selected", model.chosen.includes(k)))
        const first = rows()[model.chosen[0]], top = first?.offsetTop - box.scrollTop
        if (top < 24 || top > box.clientHeight - 24) box.scrollTop = first.offsetTop - 50
      }
      const draw = () => {
        const table = document.createElement("table"), head = table.createTHead().insertRow()
        const {header, note, heard} = model.content
        header.forEach((title, k) => {
          const cell = head.appendChild(document.createElement("th"))
          cell.textContent = title
          if (heard.includes("sort")) act(Object.assign(cell, {tabIndex: 0}), () => ["sort", k])
        })
        const body = table.createTBody()
        model.content.rows.forEach((cells, k) => {
          const row = body.insertRow()
          for (const text of cells) row.insertCell().textContent = text
          if (!heard.includes("pick")) return
          row.tabIndex = k ? -1 : 0
          act(row, ({ctrlKey, metaKey, shiftKey}) =>
            shiftKey && model.content.heard.includes("span")
              ? ["span", k] : ["pick", k, ctrlKey || metaKey || shiftKey])
        })
        box.replaceChildren(table, Object.assign(document.createElement("b"), {textContent: note}))
        mark()
      }
      model.on("content", draw)
      model.on("chosen", mark)
      draw()
      return box
    }
    """

    def fill(self, header: Sequence[str], rows: Iterable[Sequence[object]], note: str = "") -> None:
        self.content = {
            "header": list(header),
            "rows": [[cell_text(cell) for cell in row] for row in rows],
            "note": note,
            "heard": list(self._listeners),
        }


class Sliders(_Filling):
    """A slider and a field per input. Calls `slide(k, normalised)` and `enter(k, text)`."""

    inputs = param.List(doc="Each input's name and how far its normalised value reaches.")
    values = param.List(doc="Each input's normalised value, and its physical one as text.")

    _esm = """
    export function render({model}) {
      const box = Object.assign(document.createElement("div"), {className: "scroll sliders"})
      const make = (tag, properties) =>
        box.appendChild(Object.assign(document.createElement(tag), properties))
      let controls = [], waiting = null, timer = null, moved = {}
      const send = () => {
        if (waiting) model.send_msg(waiting)
        timer = waiting && setTimeout(send, 35)
        waiting = null
      }
      const show = () => controls.forEach(([slider, field], k) => {
        const [place, text] = model.values[k] ?? [0, ""]
        // An answer to an earlier move must not pull the slider back from under the hand.
        if (moved.k != k || performance.now() - moved.at > 300) slider.value = place
        if (field.shown != text) field.value = field.shown = text
        slider.ariaValueText = text
      })
      const draw = () => {
        box.replaceChildren()
        controls = model.inputs.map(([name, reach], k) => {
          make("span", {textContent: name, title: name})
          const slider = make("input", {
            type: "range", min: -reach, max: reach, step: reach / 100, ariaLabel: `${name} slider`,
          })
          const field = make("input", {type: "text", inputMode: "decimal", ariaLabel: name})
          slider.oninput = () => {
            if (waiting && waiting[1] != k) model.send_msg(waiting)
            waiting = ["slide", k, slider.valueAsNumber]
            moved = {k, at: performance.now()}
            if (!timer) send()
          }
          field.onchange = () => {
            moved = {}
            model.send_msg(["enter", k, field.value])
            field.value = field.shown
          }
          return [slider, field]
        })
        show()
      }
      model.on("inputs", draw)
      model.on("values", show)
      draw()
      return box
    }
    """


def cell_text(cell: object) -> str:
    """Floats get four significant digits, and a missing one is blank."""
    if isinstance(cell, float):
        return f"{cell:.4g}" if cell == cell else ""
    return str(cell)
