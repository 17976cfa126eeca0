"""Text out: CSV that a spreadsheet can open without running anything, and lists of rows."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from itertools import groupby


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Numbers in full, NaN as an empty cell, and text that looks like a formula behind a quote."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return file.getvalue()


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value)).removesuffix(".0")


def format_rows(rows: Sequence[int]) -> str:
    """Ascending rows, counted from 0, as `parse_rows` reads them: "15:16, 40"."""
    spans = (
        [row + 1 for _, row in run] for _, run in groupby(enumerate(rows), lambda p: p[1] - p[0])
    )
    return ", ".join(f"{span[0]}:{span[-1]}" if len(span) > 1 else f"{span[0]}" for span in spans)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
    if isinstance(value, float):
        return "" if math.isnan(value) else number_text(value)
    return value
