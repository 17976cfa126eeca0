"""The cells of one sheet of a workbook, with what openpyxl's fast reader leaves out."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from ridge_explorer.data.table import check_size
from ridge_explorer.progress import checkpoint

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s[^<>]*?ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")


class Unsaved(float):
    """Stands in for a formula whose value is not in the file."""


class Sheet:
    """Rows count from 1, as the spreadsheet shows them, and columns from 0.

    `uncalculated` says that the workbook asks to have its formulas calculated when it is opened.
    """

    def __init__(self, sheet: Any, uncalculated: bool) -> None:
        self._sheet, self._uncalculated = sheet, uncalculated
        self.hidden: bool = sheet.sheet_state != "visible"

    def rows(self, fill_from: int | None = None) -> Iterator[tuple[int, list]]:
        """The rows that hold anything. From row `fill_from`, merged cells fill their range."""
        self._sheet.reset_dimensions()  # Some programs state a wrong size.
        width, merges = 0, dict[int, tuple[int, object]]()
        for number, values in enumerate(self._sheet.iter_rows(values_only=True), 1):
            row = list(values)
            for column in self._unsaved.get(number, ()):
                _put(row, column, Unsaved())
            if row.count(None) < len(row):
                checkpoint()
                if fill_from is not None and number >= fill_from:
                    self._fill(number, row, merges)
                yield number, row
            width = max(width, len(row))
            check_size(number, width)

    def _fill(self, number: int, row: list, merges: dict[int, tuple[int, object]]) -> None:
        """`merges` holds each column's value and its last row. Text fills downwards only."""
        for left, right, bottom in self._merged.get(number, ()):
            value = row[left] if left < len(row) else None
            end = right if isinstance(value, int | float) else left
            merges |= dict.fromkeys(range(left, end + 1), (bottom, value))
        for column, (bottom, value) in merges.items():
            if number <= bottom:
                _put(row, column, value)

    @cached_property
    def _xml(self) -> bytes:
        # In read-only mode, openpyxl has no public way to the merged ranges or to a cell's
        # formula together with its value.
        with self._sheet._get_source() as stream:
            return bytes(stream.read())

    @cached_property
    def _merged(self) -> dict[int, list[tuple[int, int, int]]]:
        """By top row: the first and last column, and the bottom row."""
        merged: dict[int, list[tuple[int, int, int]]] = {}
        for reference in _MERGED.findall(self._xml):
            left, top, right, bottom = range_boundaries(reference.decode())
            merged.setdefault(top, []).append((left - 1, right - 1, bottom))
        return merged

    @cached_property
    def _unsaved(self) -> dict[int, list[int]]:
        """By row, the formulas with no value. XlsxWriter gives every formula the value 0."""
        if not _FORMULA.search(self._xml):
            return {}
        values = dict(self._formulas())
        zeros = self._uncalculated and set(values.values()) == {"0"}
        unsaved: dict[int, list[int]] = {}
        for reference, value in values.items():
            if zeros or value is None:
                row, column = coordinate_to_tuple(reference)
                unsaved.setdefault(row, []).append(column - 1)
        return unsaved

    def _formulas(self) -> Iterator[tuple[str, str | None]]:
        """Each formula's cell and saved value. Only a formula of type "str" may give empty text."""
        with self._sheet._get_source() as stream:
            for _, element in iterparse(stream):
                tag = element.tag.rpartition("}")[2]
                if tag == "c" and element.find("{*}f") is not None and "r" in element.attrib:
                    empty = "" if element.get("t") == "str" else None
                    yield element.attrib["r"], element.findtext("{*}v") or empty
                elif tag == "row":
                    element.clear()


def _put(row: list, column: int, value: object) -> None:
    row += [None] * (column + 1 - len(row))
    row[column] = value
