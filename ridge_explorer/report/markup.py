"""The report's HTML and its style. Whatever is passed in stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from ridge_explorer.plots.tables import table_html

# The page is as wide on the screen as on paper, because a plot is not drawn again for printing.
STYLE = """
@page { margin: 14mm 15mm; @bottom-right {
  content: "Page " counter(page) " of " counter(pages); font: 10px Arial, sans-serif; } }
body { font: 13px/1.38 Arial, sans-serif; color: #111; background: #fff; width: 676px;
  margin: 0 auto; overflow-wrap: anywhere; print-color-adjust: exact; }
h1 { font-size: 21px; line-height: 1.2; margin: 0 0 2px; }
h2 { font-size: 15px; color: #17496d; margin: 13px 0 3px; break-after: avoid; }
h3 { font-size: 13px; margin: 10px 0 2px; break-after: avoid; }
p { white-space: pre-wrap; margin: 0 0 5px; }
p.lead { font-size: 14px; font-weight: 600; }
p.small { font-size: 11px; color: #444; }
p.warning { background: #fff3dc; border-left: 4px solid #c77700; padding: 3px 8px; }
table { border-collapse: collapse; table-layout: fixed; width: 100%; margin: 4px 0 8px;
  font-size: 11.5px; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; white-space: pre-line; }
th { border-bottom: 1px solid #555; vertical-align: bottom; }
td { border-bottom: 1px solid #ddd; }
tr, section, .whole, .signature { break-inside: avoid; }
dt { font-weight: 600; break-after: avoid; }
dd { margin: 0 0 4px; }
p:has(+ table), p:has(+ p + table) { break-after: avoid; }
.unbroken { white-space: nowrap; }
.page { break-before: page; }
.signature { display: flex; gap: 24px; margin-top: 36px; font-size: 11px; color: #444; }
.signature span { flex: 1; border-top: 1px solid #555; }
/* Bokeh's unseen elements stick out of a plot, and the browser would shrink every page for them. */
@media print { .bk-Figure { contain: strict; } #first-page { zoom: var(--fit, 1); } }
@media screen {
  body { margin: 28px auto; }
  .page { border-top: 1px solid #bbb; margin-top: 28px; padding-top: 12px; }
}
"""
_CHARACTERS, _MOST_COLUMNS, _KEPT_WHOLE = 74, 7, 12


def heading(title: str, level: int = 2, new_page: bool = False) -> str:
    style = ' class="page"' * new_page
    return f"<h{level}{style}>{escape(title)}</h{level}>"


def paragraph(*sentences: str, style: str = "") -> str:
    """Nothing, if all the sentences are empty."""
    text = " ".join(filter(None, sentences))
    return text and f'<p class="{style}">{_unbroken(escape(text))}</p>'


def warning(*sentences: str) -> str:
    return paragraph("⚠", *sentences, style="warning") if any(sentences) else ""


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *widths: int) -> str:
    """`widths` are the first columns' percentages of the page. The others share the rest."""
    listed = list(rows)
    columns = "".join(f'<col style="width:{width}%">' for width in widths)
    whole = ' class="whole"' * (len(listed) <= _KEPT_WHOLE)
    return _unbroken(table_html(header, listed)).replace("<table>", f"<table{whole}>{columns}", 1)


def _unbroken(html: str) -> str:
    """A browser would otherwise end a line at the hyphen in 1e-05."""
    return re.sub(r"\d[\d.]{0,20}e-\d+", r'<span class="unbroken">\g<0></span>', html)


def wide_table(header: Sequence[str], rows: Sequence[Sequence[str]], first: int) -> Iterator[str]:
    """As many tables as the columns need. Each repeats the first, which is `first` percent wide."""
    longest = max((len(line) for r in rows for c in r[1:] for line in c.split("\n")), default=0)
    fitting = _CHARACTERS * (100 - first) // 75 // (longest + 2)
    count, n_columns = min(max(fitting, 2), _MOST_COLUMNS), len(header) - 1
    count = -(-n_columns // -(-n_columns // count))  # The same number in each.
    for start in range(1, len(header), count):
        titles, *cells = ([row[0], *row[start : start + count]] for row in (header, *rows))
        blank = [""] * (count + 1 - len(titles))
        yield table(titles + blank, (row + blank for row in cells), first)


def joined(words: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *first, last = list(words) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
