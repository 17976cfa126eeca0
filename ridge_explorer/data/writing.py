"""Text out: CSV that a spreadsheet can open without running anything, numbers and lists of rows."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from weakref import WeakKeyDictionary

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.columns import Column

_digits: WeakKeyDictionary[Column, int] = WeakKeyDictionary()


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


def text_like(value: object, column: Column) -> str:
    """A value of this column, with the digits that tell its values apart. NaN is blank."""
    if not isinstance(value, float):
        return str(value)
    whole = len(f"{abs(value):.0f}") if abs(value) < 1e6 else 0  # 10530, and not 1.053e+04.
    return "" if math.isnan(value) else f"{value:.{max(digits_of(column), whole)}g}"


def digits_of(column: Column) -> int:
    """Four significant digits, or more for numbers that are close together, such as 101325.4."""
    if column not in _digits:
        usual = column.values[np.abs(column.values) <= limits.MAGNITUDE]
        span = np.ptp(usual) if len(usual) else 0
        closeness = math.ceil(math.log10(np.abs(usual).max() / span)) if span else 0
        _digits[column] = min(max(3 + closeness, 4), 12)
    return _digits[column]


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
