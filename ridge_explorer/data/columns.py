"""One column of a table, and how its cells become numbers."""

import math
import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from numbers import Real

import numpy as np

from ridge_explorer.data.formats.cells import Mark, decimal_marks, kind, number
from ridge_explorer.data.names import shortened
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array

_WITH_UNIT = re.compile(r"([-+−]?[\d.,]{1,40}(?:[eE][-+]?\d+)?) ?\[?((?:[^\W\d_]|[%°])[^\s\]]*)\]?")


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is NaN where a cell is not a finite number. Only a text column has `text`.

    `source` is the file's name, and `named` is False if the file gave the column no name.
    `words` holds, by row as it was read, the words among a column of numbers.
    """

    name: str
    values: Array
    text: tuple[str, ...] | None
    unit: str
    source: str
    named: bool
    words: dict[int, str] = field(default_factory=dict)

    def cells(self) -> tuple[str, ...]:
        if self.text is not None:
            return self.text
        return tuple("" if math.isnan(value) else f"{value:.15g}" for value in self.values.tolist())

    def cell(self, row: int) -> float | str:
        return self.text[row] if self.text else float(self.values[row])

    def take(self, rows: np.ndarray) -> Column:
        text = None if self.text is None else tuple(self.text[row] for row in rows)
        return replace(self, values=self.values[rows], text=text, words={})


def position_name(position: int) -> str:
    return f"column {position + 1}"


def make_column(
    name: str, cells: np.ndarray, source: str, unit: str = "", mark: Mark | None = None
) -> Column:
    """`mark` is the decimal mark of the rest of the file, for cells like 1,234 that fit both."""
    name, text, words = name.strip(), None, {}
    if cells.dtype.kind in "biuf":
        with np.errstate(over="ignore", invalid="ignore"):
            values = cells.astype(np.float64)
    else:
        values, text, found = _parse(name, cells.tolist(), mark)
        unit = unit or found
        gaps = () if text else np.flatnonzero(np.isnan(values)).tolist()
        words = {row: cell for row in gaps if (cell := cell_text(cells[row]))}
    values[np.isinf(values)] = np.nan
    return Column(name, values, text, unit, source, bool(name), words)


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bytes):
        return cell.decode(errors="replace").strip()
    text = str(cell)
    return "" if text in ("None", "nan", "<NA>", "NaT") else text


def _parse(name: str, cells: list, mark: Mark | None) -> tuple[Array, tuple[str, ...] | None, str]:
    """Values, the cells if it is a text column, and a unit that every number carries."""
    strings = [None if isinstance(c, float | Real | Decimal) else cell_text(c) for c in cells]
    written = {string: string for string in strings if string}
    written, unit = _without_unit(written)
    parsed = _numbers(name, written, mark)
    values = np.array(
        [
            parsed.get(string, math.nan) if string is not None else _as_float(cell)
            for cell, string in zip(cells, strings, strict=True)
        ]
    )
    words = sum(math.isnan(value) and kind(cell) == "word" for cell, value in parsed.items())
    if words and words > len(np.unique(values[np.isfinite(values)])):
        return values, tuple(map(cell_text, cells)), ""
    return values, None, unit


def _as_float(cell: float) -> float:
    return math.nan if isinstance(cell, int) and cell.bit_length() > 1000 else float(cell)


def _without_unit(written: dict[str, str]) -> tuple[dict[str, str], str]:
    bare, units = {}, set()
    for cell in written:
        match = _WITH_UNIT.fullmatch(cell)
        held = kind(cell)
        if held == "word" and match:
            bare[cell] = match[1]
            units.add(match[2])
        elif held != "missing":
            return written, ""
    return (bare, units.pop()) if len(units) == 1 and len(bare) > 1 else (written, "")


def _numbers(name: str, written: dict[str, str], mark: Mark | None) -> dict[str, float]:
    proven = decimal_marks(written.values())
    if len(proven) == 2:
        return {cell: number(bare.replace(",", "."), ".") for cell, bare in written.items()}
    chosen = proven.pop() if proven else mark
    if chosen is None:
        for bare in written.values():
            if "," in bare and kind(bare) == "number":
                raise InputError(
                    f"In column '{shortened(name)}', the comma in {bare} could mark decimals or "
                    "thousands. Save the file with decimal points and no thousands separators."
                )
    return {cell: number(bare, chosen or ".") for cell, bare in written.items()}
