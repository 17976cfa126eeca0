"""Small tables as HTML in which every cell stays text."""

from collections.abc import Iterable, Sequence
from html import escape

from ridge_explorer.data.digits import significant


def table_html(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats get four significant digits. The header repeats on each printed page."""

    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (significant(cell) if isinstance(cell, float) else str(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
