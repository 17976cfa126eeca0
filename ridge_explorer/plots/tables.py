"""Small tables as HTML in which every cell stays text."""

from collections.abc import Iterable, Sequence
from html import escape


def table_html(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats get four significant digits."""

    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"
