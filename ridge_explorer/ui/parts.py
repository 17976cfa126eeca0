"""The pieces that pages are laid out from. Whatever text they are given stays text."""

from collections.abc import Callable
from html import escape
from typing import Any

import panel as pn

from ridge_explorer.plots.canvas import Figure, set_ink
from ridge_explorer.state.result import Result
from ridge_explorer.state.session import Session
from ridge_explorer.surrogate.verdict import THRESHOLDS

_STYLE = """
:host { font-size: 13px; line-height: 1.3; }
h2 { font-size: 14.5px; margin: 0; display: inline; font-weight: 600; }
p { margin: 0; }
.term { cursor: help; opacity: .65; margin-left: .6em; display: inline-block; width: 13px;
  font: bold 10px/13px sans-serif; text-align: center; border: 1px solid; border-radius: 50%;
  vertical-align: 1px; }
.term:hover + .meaning, .term:focus + .meaning { display: block; }
.meaning { display: none; position: absolute; z-index: 20; top: calc(100% + 3px); left: 0;
  right: 0; padding: 8px 10px; border-radius: 6px; background: #37474f; color: white;
  font-size: 13px; font-weight: 400; white-space: pre-line; }
p .meaning { max-width: 560px; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 10px; text-align: right; white-space: nowrap; }
th { border-bottom: 1px solid #8888; }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
progress { width: 100%; }
"""
# Placed in the toolbar, not by the sign, which may be at either edge of the screen.
_BESIDE = ":host { position: static; } .meaning { left: 8px; max-width: 560px; }"
# Bokeh never clears a canvas's outermost pixels, which would keep the other theme's colour.
_EDGE = """
.bk-Canvas { outline: 1px solid var(--mui-palette-background-paper); outline-offset: -1px }
"""
LOW_WINDOW = "@media (max-height: 700px)"
TWO_ROWS = "minmax(195px, 1fr)"
"""The height of a grid's rows, two of which fit under a toolbar on a projector."""
SHRINKS = {"min-width": "0", "min-height": "0"}
"""Styles that stop Panel from making a layout as large as its children would be in one line."""
CORNER = {"position": "absolute", "top": "0", "right": "6px"}
"""Styles that put a low control in the top right corner of a card."""
VERDICT_MEANING = (
    "The surrogate is a quick model of the output, fitted to the runs. Every ranking, prediction "
    f"and design comes from it. Held-out runs are those that it was not fitted to. {THRESHOLDS}"
)
_FRAME = SHRINKS | {"border": "1px solid #8884", "border-radius": "8px"}


def markup(html: str = "", **options: Any) -> pn.pane.HTML:
    """A pane for HTML that the product wrote. Anything of the user's in it must be escaped."""
    defaults = {"sizing_mode": "stretch_width", "margin": (2, 10)}
    return pn.pane.HTML(html, disable_math=True, stylesheets=[_STYLE], **(defaults | options))


class Text:
    """A sentence that changes. Put `pane` in a layout and call `say`."""

    def __init__(self, sentence: str = "", meaning: str = "", **options: Any) -> None:
        self.pane, self._term = markup(**options), _term(meaning)
        self.say(sentence)

    def say(self, sentence: str) -> None:
        text = escape(sentence)
        self.pane.object = f'<p><span title="{text}">{text}</span>{self._term}</p>'

    def shorten(self, lines: int) -> None:
        """In a low window, show only so many lines. The whole sentence opens on hover."""
        height = f"height: {15 * lines}px !important; min-height: 0 !important"
        height += "; flex: none !important"
        clamp = f"display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: {lines}"
        rules = f":host {{ {height}; font-size: 12.5px; line-height: 15px }}"
        rules += " p { display: flex } .term { flex: none }"
        rules += f" p > [title] {{ {clamp}; overflow: hidden }}"
        self.pane.stylesheets = [*self.pane.stylesheets, f"{LOW_WINDOW} {{ {rules} }}"]


def heading(title: str, meaning: str = "") -> pn.pane.HTML:
    return markup(f"<h2>{escape(title)}</h2>{_term(meaning)}", margin=(6, 10, 0, 10))


def hint(meaning: str) -> pn.pane.HTML:
    """An explanation of the controls before it in a `toolbar`."""
    pane = markup(_term(meaning), sizing_mode="fixed", width=24, height=18, margin=0)
    pane.stylesheets = [*pane.stylesheets, _BESIDE]
    return pane


def _term(meaning: str) -> str:
    """An ⓘ whose explanation opens by hover or keyboard focus."""
    sign = '<span class="term" tabindex="0">i</span>'
    return meaning and f'{sign}<span class="meaning">{escape(meaning)}</span>'


def box(*content: Any, **options: Any) -> pn.Column:
    """A framed column that fills its cell of a `grid`."""
    styles = _FRAME | options.pop("styles", {})
    options = {"sizing_mode": "stretch_both"} | options
    options["css_classes"] = ["card", *options.get("css_classes", ())]
    return pn.Column(*content, styles=styles, **options)


def grid(*cells: Any, columns: str, rows: str = "minmax(0, 1fr)", **options: Any) -> pn.Column:
    """Cells laid out by CSS, such as `columns="1fr 2fr"`, filling the space that is left."""
    styles = SHRINKS | {
        "display": "grid",
        "grid-template-columns": " ".join(
            f"minmax(0, {size})" if size.endswith("fr") else size for size in columns.split()
        ),
        "grid-auto-rows": rows,
        "gap": "8px",
        "overflow-y": "auto",
    }
    defaults = {"sizing_mode": "stretch_both", "margin": (0, 8, 8, 8)}
    no_button = ".scroll-button { display: none; }"  # It would take a cell of its own.
    layout = pn.Column(*cells, styles=styles, stylesheets=[no_button], **(defaults | options))

    def show(_: object) -> None:  # The grid's own `display` would overrule Bokeh's hiding.
        layout.styles = layout.styles | {"display": "grid" if layout.visible else "none"}

    layout.param.watch(show, "visible")
    return layout


def place(cell: pn.Column, area: str) -> None:
    """Put a cell of a `grid` at "row / column", or at "top / left / bottom / right" lines."""
    cell.styles = cell.styles | {"grid-area": area}


def toolbar(*controls: Any) -> pn.Row:
    styles = SHRINKS | {"flex-wrap": "wrap", "align-items": "center"}
    for control in controls:
        control.align = ("start", "center")
    return pn.Row(*controls, sizing_mode="stretch_width", margin=(4, 2, 0, 2), styles=styles)


def show_only(stack: pn.Column, layout: pn.Column) -> None:
    """Show one of a stack's layouts, which is added if it is new, and hide the others.

    None is ever removed: Bokeh would keep a removed plot's old extent in its automatic ranges.
    """
    if layout not in stack.objects:
        layout.param.update(styles=layout.styles | SHRINKS, css_classes=["page"])
        stack.append(layout)
    for other in stack.objects:
        if "page" in other.css_classes:
            other.visible = other is layout


def reveal(layout: pn.layout.ListLike, shown: bool, *content: Any) -> None:
    """Show or hide a layout. It gets its content on first showing, so that pages open sooner."""
    if shown and not len(layout):
        layout.objects = list(content)
    layout.visible = shown


class Card(pn.viewable.Viewer):
    """A plot under its title and one sentence, with any controls below."""

    def __init__(
        self,
        session: Session,
        title: str,
        meaning: str,
        figure: Figure | None,
        *below: Any,
        lines: int = 3,
    ) -> None:
        super().__init__()
        self._session = session
        self._caption = Text(height=17 * lines, margin=(0, 10), styles={"overflow-y": "auto"})
        self._caption.shorten(min(lines, 2))
        self._pane = pn.pane.Bokeh(sizing_mode="stretch_both", margin=(0, 2, 2, 4), min_height=90)
        self.layout = box(heading(title, meaning), self._caption.pane, self._pane, *below)
        self.show(figure)
        session.param.watch(lambda _: self._recolour(), "dark")

    def __panel__(self) -> pn.Column:
        return self.layout

    def depend_on(
        self, result: Result, draw: Callable[[Any], str], clear: Callable[[], None]
    ) -> None:
        """`draw` each value of `result` and say what it returns, or `clear` and say why."""

        def changed() -> None:
            if result.value is None:
                clear()
                self.say(result.message)
            else:
                self.say(f"{draw(result.value)} {result.error}".strip())

        result.watch(changed)

    def say(self, sentence: str) -> None:
        self._caption.say(sentence)

    def show(self, figure: Figure | None) -> None:
        """Swap the whole figure. That is too slow for a drag, which should write to sources."""
        if figure is not None:
            figure.stylesheets = [*figure.stylesheets, _EDGE]
        self._pane.object = figure
        self._recolour()

    def _recolour(self) -> None:
        if self._pane.object is not None:
            set_ink(self._pane.object, self._session.dark)
