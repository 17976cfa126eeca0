"""Spreadsheet formulas that carry their own values, so that a workbook is saved with both."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from ridge_explorer.numerics.arrays import Array

_OPERATORS: dict[str, tuple[int, Callable[[Any, Any], Any]]] = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "^": (3, operator.pow),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "EXP": np.exp,
    "LN": np.log,
    "MAX": max,
    "MIN": min,
    "SQRT": np.sqrt,
    "SUM": np.sum,
    "SUMPRODUCT": np.dot,
    "SUMSQ": lambda values: np.dot(values, values),
    "TANH": np.tanh,
}
_TIGHTEST = 4


@dataclass(frozen=True)
class Formula:
    """`text` lacks the leading "=". A range's `value` is an array.

    `precedence` is that of the outermost operator, and decides where parentheses are needed.
    """

    text: str
    value: Any
    precedence: int = _TIGHTEST

    def __add__(self, other: Term) -> Formula:
        return _joined(self, "+", other)

    def __sub__(self, other: Term) -> Formula:
        return _joined(self, "-", other)

    def __mul__(self, other: Term) -> Formula:
        return _joined(self, "*", other)

    def __truediv__(self, other: Term) -> Formula:
        return _joined(self, "/", other)

    def __pow__(self, other: Term) -> Formula:
        return _joined(self, "^", other)


Term = Formula | float


def formula(term: Term) -> Formula:
    if isinstance(term, Formula):
        return term
    text = repr(float(term)).upper().removesuffix(".0")
    return Formula(text, np.float64(term), 0 if term < 0 else _TIGHTEST)


def call(function: str, *terms: Term) -> Formula:
    given = list(map(formula, terms))
    value = _FUNCTIONS[function](*(term.value for term in given))
    return Formula(f"{function}({','.join(term.text for term in given)})", value)


def span(cells: Sequence[Formula]) -> Formula:
    """The range of cells that are next to each other in one row or column."""
    text = f"{cells[0].text}:{cells[-1].text.rpartition('!')[2]}"
    return Formula(text, np.array([cell.value for cell in cells]))


def _joined(left: Formula, sign: str, other: Term) -> Formula:
    (precedence, operate), right = _OPERATORS[sign], formula(other)
    first = left.text if left.precedence >= precedence else f"({left.text})"
    second = right.text if right.precedence > precedence else f"({right.text})"
    return Formula(first + sign + second, operate(left.value, right.value), precedence)


class Sheet:
    """A worksheet that is filled downwards. What is written comes back as a reference to it."""

    def __init__(self, book: Workbook, name: str, *widths: int) -> None:
        self.worksheet, self.row, self._prefix = book.add_worksheet(name), 0, f"{name}!"
        self._plain = book.add_format({"quote_prefix": True})
        self._bold = [
            book.add_format({"bold": True, "bottom": 1, "align": side})
            for side in ("left", "right")
        ]
        for column, width in enumerate(widths or (30, 16, 16, 16, 16)):
            self.worksheet.set_column(column, column, width)

    def put(self, column: int, content: Term | str, style: Format | None = None) -> Formula:
        """Write one cell of the current row. A string stays text, whatever it looks like."""
        place, sheet = (self.row, column), self.worksheet
        if isinstance(content, Formula):
            sheet.write_formula(
                *place, content.text.replace(self._prefix, ""), style, content.value
            )
        elif not isinstance(content, str):
            sheet.write_number(*place, content, style)
        elif content.startswith("<r>"):  # XlsxWriter would take the whole string for its own XML.
            sheet.write_rich_string(*place, "<", "r", content[2:], style or self._plain)
        else:
            sheet.write_string(*place, content, style or self._plain)
        value = content if isinstance(content, str) else formula(content).value
        return Formula(self._prefix + xl_rowcol_to_cell(*place, True, True), value)

    def numbers(self, column: int, values: Array, down: bool = False) -> Formula:
        """Write numbers across from this column of the current row, or `down` from it."""
        write = self.worksheet.write_column if down else self.worksheet.write_row
        write(self.row, column, values.tolist())
        last = (
            (self.row + len(values) - 1, column) if down else (self.row, column + len(values) - 1)
        )
        return Formula(self._prefix + xl_range_abs(self.row, column, *last), values)

    def append(self, label: str, *terms: Term | str) -> list[Formula]:
        """End the current row with its label in column A, and `terms` from column B on."""
        self.put(0, label)
        cells = [self.put(column, term) for column, term in enumerate(terms, 1)]
        self.row += 1
        return cells

    def named(self, label: str, term: Term) -> Formula:
        return self.append(label, term)[0]

    def heading(self, *titles: str) -> None:
        """A bold row, after a blank one unless it is the first."""
        self.row += bool(self.row)
        for column, title in enumerate(titles):
            self.put(column, title, self._bold[bool(column)])
        self.row += 1
