"""Cells that hold several numbers, as lists and complex numbers do, spread over several columns."""

import re
from collections.abc import Sequence

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.columns import Column, cell_text, make_column
from ridge_explorer.data.formats.cells import COMPLEX, LIST, Mark, kind, number
from ridge_explorer.data.names import shortened
from ridge_explorer.errors import InputError

IMAGINARY = "Im "


def make_columns(
    name: str,
    cells: np.ndarray,
    source: str,
    remarks: list[str],
    unit: str = "",
    mark: Mark | None = None,
) -> list[Column]:
    """The columns that these cells make. If that is not exactly one, `remarks` gains the reason."""
    if cells.dtype.kind == "O":
        written = cells.tolist()
        if any(map(_is_list, written)) and all(_is_list(c) or _is_blank(c) for c in written):
            return _from_lists(name, list(map(_items, written)), source, unit, remarks)
        if any(map(_is_complex, written)):
            cells = np.array([_as_complex(cell) for cell in written])
    if cells.dtype.kind != "c":
        return [make_column(name, cells, source, unit, mark)]
    if not name:
        raise InputError("The numbers are complex. Save their real and imaginary parts apart.")
    if not np.nan_to_num(cells.imag).any():
        return [make_column(name, cells.real, source, unit)]
    remarks.append(
        f"'{shortened(name)}' holds complex numbers, so it became a column for the real part "
        "and one for the imaginary part."
    )
    imaginary = np.where(np.isnan(cells), np.nan, cells.imag)
    return [
        make_column(f"Re {name}", cells.real, source, unit),
        make_column(IMAGINARY + name, imaginary, source, unit),
    ]


def numbered(name: str, k: int) -> str:
    """The name of a matrix's or a list's column: X1, or layer2_1 after a digit."""
    return name and f"{name}{'_' * name[-1].isdigit()}{k}"


def _from_lists(
    name: str, lists: Sequence[list[float]], source: str, unit: str, remarks: list[str]
) -> list[Column]:
    lengths = {len(items) for items in lists if items} or {1}
    if len(lengths) > 1:
        remarks.append(
            f"'{shortened(name)}' is not read, because its lists differ in length "
            f"({min(lengths):,} to {max(lengths):,} numbers)."
        )
        return []
    length = lengths.pop()
    limits.at_most(length, limits.COLUMNS, "columns")
    limits.at_most(length * len(lists), limits.CELLS, "cells")
    matrix = np.array([items or [np.nan] * length for items in lists])
    if length == 1:
        return [make_column(name, matrix[:, 0], source, unit)]
    remarks.append(f"'{shortened(name)}' holds lists, so it became {length:,} numbered columns.")
    return [
        make_column(numbered(name, k), values, source, unit) for k, values in enumerate(matrix.T, 1)
    ]


def _is_list(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.endswith("]") and bool(LIST.fullmatch(cell))
    return isinstance(cell, list | tuple | np.ndarray) and all(
        item is None or isinstance(item, int | float | np.integer | np.floating) for item in cell
    )


def _is_blank(cell: object) -> bool:
    return kind(cell_text(cell)) in ("empty", "missing")


def _items(cell: object) -> list[float]:
    if not _is_list(cell):
        return []
    if isinstance(cell, str):
        return [number(item, ".") for item in re.findall(r"[^\s,;\[\]]+", cell)]
    return np.array(cell, dtype=np.float64).tolist()


def _is_complex(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.endswith(("i", "j", "j)")) and bool(COMPLEX.fullmatch(cell))
    return isinstance(cell, complex)


def _as_complex(cell: object) -> complex:
    text = cell_text(cell)
    if COMPLEX.fullmatch(text):
        return complex(text.replace(" ", "").replace("i", "j").strip("()"))
    return cell if isinstance(cell, complex) else number(text, ".")
