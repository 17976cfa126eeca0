"""Tables and sliders drawn by the browser, because hundreds of separate widgets would be slow."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import param

from ridge_explorer.plots.names import broken
from ridge_explorer.ui.messages import Talking

_STYLE = """
:host { font-size: 13px; font-variant-numeric: tabular-nums; min-height: 0; }
.scroll { position: absolute; inset: 0; overflow: auto; }
table { border-collapse: separate; border-spacing: 0; }
th, td { padding: 3px 9px; text-align: right; white-space: pre; }
th { position: sticky; top: 0; vertical-align: bottom; line-height: 1.15;
  border-bottom: 1px solid #8888;
  background: var(--mui-palette-background-paper); }
th:first-child, td:first-child { text-align: left; }
[tabindex] { cursor: pointer; }
tbody tr { scroll-margin-top: 28px; }
tr[aria-selected=true] { background: #d55e0033; font-weight: 600; }
.sliders { display: grid; grid-template-columns: fit-content(45%) minmax(0, 1fr) 80px; gap: 3px 8px;
  align-content: start; align-items: center; padding: 2px 4px; }
.sliders span { overflow: hidden; text-overflow: ellipsis; white-space: pre; line-height: 1.1; }
input { font: inherit; color: inherit; background: none; accent-color: #3d8fc6; min-width: 0; }
input[type=text] { border: 1px solid #8886; border-radius: 4px; text-align: right; }
select { font: inherit; color: inherit; background: var(--mui-palette-background-paper);
  border: 1px solid #8886; border-radius: 4px; }
.sliders select { grid-column: span 2; }
.editable td, .editable th { padding: 2px 5px; text-align: left; }
td input, td select { margin-right: 4px; }
td input { width: 68px; }
td input[name=name], td input[name=levels] { width: 140px; text-align: left; }
td input[name=name] { width: 100%; box-sizing: border-box; }
.faint:not(:focus) { font-style: italic; opacity: .7; }
.bars { display: flex; align-items: end; gap: 1px; width: 70px; height: 16px; }
.bars i { flex: 1; background: #2487c4; }
"""

TableCell = dict[str, Any]
"""A control or a histogram in a `RowTable`."""


class _Filling(Talking):
    _stylesheets = [_STYLE]  # noqa: RUF012

    def __init__(self, **listeners: Callable[..., None]) -> None:
        super().__init__(listeners, sizing_mode="stretch_both", margin=(2, 8, 6, 8), min_height=60)


class RowTable(_Filling):
    """Calls `pick(row, extend)` on a click or Enter, and `sort(column)`, if it was given them.

    If given `span(row)`, it calls that for a pick with Shift held. A cell may be a `TableCell` or a
    list of them, whose changes go to `edit(row, key, text)`.
    """

    content = param.Dict(default={"header": [], "rows": [], "note": "", "heard": []})
    chosen = param.List()

    _esm = """
    export function render({model}) {
      const box = Object.assign(document.createElement("div"), {className: "scroll"})
      const act = (element, message) => {
        element.onclick = (event) =>
          event.target.closest("input, select") || model.send_msg(message(event))
        element.onkeydown = (event) => {
          if (event.target != element) return
          const next = {ArrowDown: element.nextSibling, ArrowUp: element.previousSibling}[event.key]
          if (next) next.focus()
          else if (event.key == "Enter" || event.key == " ") element.onclick(event)
          else return
          event.preventDefault()
        }
      }
      const make = (tag, properties) => Object.assign(document.createElement(tag), properties)
      const build = (cell, row) => {
        if (typeof cell == "string") return cell
        if (cell.heights) {
          const bars = make("span", {className: "bars", title: cell.label, role: "img"})
          for (const height of cell.heights) bars.appendChild(make("i")).style.height = `${height}%`
          return bars
        }
        const tag = cell.options ? "select" : "input"
        const control = make(tag, {name: cell.key, ariaLabel: cell.label})
        if (cell.options) control.append(...cell.options.map((text) => new Option(text, text)))
        else Object.assign(control, {type: "text", placeholder: cell.hint, title: cell.hint})
        if (cell.key == "name") control.style.minWidth = `clamp(140px, ${cell.text.length}ch, 20vw)`
        control.classList.toggle("faint", !!cell.faint)
        control.value = control.shown = cell.text
        control.place = `${row} ${cell.key}`
        control.onchange = control.onblur = () => {
          if (drawing || control.value == control.shown) return
          model.send_msg(["edit", row, cell.key, control.shown = control.value])
        }
        return control
      }
      let drawing = false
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
          for (const cell of cells)
            row.insertCell().append(...[cell].flat().map((part) => build(part, k)))
          if (!heard.includes("pick")) return
          row.tabIndex = k ? -1 : 0
          act(row, ({ctrlKey, metaKey, shiftKey}) =>
            shiftKey && model.content.heard.includes("span")
              ? ["span", k] : ["pick", k, ctrlKey || metaKey || shiftKey])
        })
        table.classList.toggle("editable", heard.includes("edit"))
        // Whatever is being typed stays, with the focus.
        const old = box.getRootNode().activeElement
        drawing = true
        box.replaceChildren(table, make("b", {textContent: note}))
        drawing = false
        const same = [...box.querySelectorAll("input, select")].find((c) => c.place == old?.place)
        if (same && old.value != old.shown) same.value = old.value
        same?.focus()
        if (same?.type == "text") same.setSelectionRange(old.selectionStart, old.selectionEnd)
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
            "header": [broken(title, 18) for title in header],
            "rows": [
                [c if isinstance(c, dict | list) else cell_text(c) for c in row] for row in rows
            ],
            "note": note,
            "heard": list(self._listeners),
            # A refused edit leaves the same content, which must still replace what was typed.
            "version": self.content.get("version", 0) + ("edit" in self._listeners),
        }


class Sliders(_Filling):
    """A slider and a field per input. Calls `slide(k, place)` and `enter(k, text)`."""

    inputs = param.List(doc="For each: name, label, min, max, step, disabled and levels.")
    values = param.List(doc="Each input's place on its slider, and its value as text.")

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
        controls = model.inputs.map(({name, label, levels, disabled, ...range}, k) => {
          make("span", {textContent: label, title: name})
          if (levels.length) {
            const select = make("select", {ariaLabel: name})
            select.append(...levels.map((level, place) => new Option(level, place)))
            select.onchange = () => model.send_msg(["slide", k, select.selectedIndex])
            return [select, {}]
          }
          const control = (options, ariaLabel) => make("input", {...options, disabled, ariaLabel})
          const slider = control({type: "range", ...range}, `${name} slider`)
          const field = control({type: "text", inputMode: "decimal"}, name)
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


def text_field(
    key: str, label: str, value: str | float | None, hint: str = "", faint: bool = False
) -> TableCell:
    """Numbers that the user gave keep all their digits."""
    text = (
        value
        if isinstance(value, str)
        else ""
        if value is None
        else f"{value:.{6 if faint else 15}g}"
    )
    return {"key": key, "label": label, "text": text, "hint": hint, "faint": faint}


def select_field(key: str, label: str, value: str, options: Sequence[str]) -> TableCell:
    return {"key": key, "label": label, "text": value, "options": list(options)}


def bars(counts: Sequence[int], label: str) -> TableCell:
    return {"label": label, "heights": [-(-100 * count // max(counts)) for count in counts]}


def cell_text(cell: object) -> str:
    """Floats get four significant digits, and a missing one is blank."""
    if isinstance(cell, float):
        return f"{cell:.4g}" if cell == cell else ""
    return str(cell)
