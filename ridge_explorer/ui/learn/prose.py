"""A lesson's words: HTML with TeX in it, which becomes MathML that the browser typesets itself."""

import re
from functools import cache

import panel as pn
from latex2mathml.converter import convert

from ridge_explorer.ui.parts import markup

_STYLE = """
:host { font-size: clamp(14px, 0.86vw, 17px); line-height: 1.42; }
h1 { font-size: 1.3em; line-height: 1.2; margin: 6px 0; font-weight: 600; }
h2 { font-size: 1.05em; display: block; margin: 12px 0 4px; }
p, li { margin: 0 0 .5em; }
ul, ol { margin: 0; padding-left: 1.3em; }
math { font-size: 1.04em;
  font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "DejaVu Math TeX Gyre", math; }
.equation { display: flex; align-items: center; gap: 6px; margin: 0 0 .5em; }
.equation math { flex: 1; padding: 3px 0; }
.number, .source { opacity: .75; font-size: .9em; }
.more, .question { background: var(--mui-palette-background-paper); }
/* It clings to the lower edge until it reaches the question, which covers it. */
.more { position: sticky; bottom: 0; height: 19px; margin: 12px 0 -19px; text-align: center;
  font-size: 12px; line-height: 19px; color: var(--mui-palette-primary-main); }
.question { position: relative; border-left: 3px solid #e69f00; padding-left: 8px;
  margin-bottom: 8px; }
summary { cursor: pointer; color: var(--mui-palette-primary-main); }
"""
_TEX = re.compile(r"\$\$(.+?)(?:\\tag\{(\d+)\})?\$\$|\$(.+?)\$([.,;:]?)", re.DOTALL)


def prose(html: str) -> pn.pane.HTML:
    """A pane for the product's own words, never for a user's."""
    pane = markup(typeset(html), margin=(2, 12), css_classes=["prose"])
    pane.stylesheets = [*pane.stylesheets, _STYLE]
    return pane


@cache
def typeset(html: str) -> str:
    r"""`$…$` stays in its line. `$$…$$` stands alone, and may end in `\tag{11}` for its number."""

    def mathml(match: re.Match[str]) -> str:
        alone, number, inline, stop = match.groups()
        if inline:
            return f'<span style="white-space: nowrap">{convert(inline)}{stop}</span>'
        label = f'<span class="number">({number})</span>' if number else ""
        return f'<div class="equation">{convert(alone, display="block")}{label}</div>'

    return _TEX.sub(mathml, html)
