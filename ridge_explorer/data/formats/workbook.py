"""Tables in the sheets of an .xlsx workbook."""

import io
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from openpyxl import load_workbook

from ridge_explorer.data.columns import cell_text
from ridge_explorer.data.formats.layout import (
    Layout,
    Row,
    build_table,
    find_layout,
    first_run,
    summary_rows,
)
from ridge_explorer.data.names import listing, loose
from ridge_explorer.data.table import Table, check_size, join
from ridge_explorer.errors import InputError
from ridge_explorer.progress import checkpoint

_HEAD_ROWS = 100


def sheets(content: bytes) -> dict[str, Any]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # About styles and features that go unread.
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    return {sheet.title: sheet for sheet in book.worksheets}


def read_workbook(source: str, content: bytes, title: str | None) -> Table:
    """Without a title, the first sheet well filled with numbers, and any that continue its rows."""
    available = sheets(content)
    if title is not None:
        if title not in available:
            raise InputError(
                f"There is no sheet '{title}'. The sheets are {listing([*available])}."
            )
        return _read_sheet(available[title], source)
    numbers = {name: _count_numbers(sheet) for name, sheet in available.items()}
    title = next(name for name in numbers if 2 * numbers[name] >= max(numbers.values()))
    tables = {title: _read_sheet(available[title], source)}
    for name, sheet in available.items():
        with suppress(InputError):  # Any sheet may hold notes or workings that make no table.
            if name != title and (more := _continuation(sheet, source, tables.values())):
                tables[name] = more
    if len(tables) == 1:
        return tables[title]
    return join([tables[name].from_source(name) for name in available if name in tables])


def _continuation(sheet: Any, source: str, tables: Collection[Table]) -> Table | None:
    """The sheet, if it has as many runs and other names, apart from a first column of labels."""
    known = {loose(c.name): c for table in tables for c in table.columns if c.named}
    names = [loose(name) for name in _layout(sheet).names if name]
    if not known or not names or known.keys() & (names[1:] or names):
        return None
    table = _read_sheet(sheet, source)
    first = table.columns[0]
    if (shared := known.get(loose(first.name))) and sorted(shared.cells()) != sorted(first.cells()):
        return None
    return table if table.n_rows == next(iter(tables)).n_rows else None


def _layout(sheet: Any) -> Layout:
    head = [_as_row(row) for row in islice(_rows(sheet), _HEAD_ROWS)]
    return find_layout(head, first_run(head))


def _read_sheet(sheet: Any, source: str) -> Table:
    layout = _layout(sheet)
    runs = [row for row in islice(_rows(sheet), layout.start, None) if _is_run(row)]
    runs = runs[: len(runs) - summary_rows([_as_row(row) for row in runs[-8:]], layout)]
    cells = np.full((len(runs), max(len(layout.names), *map(len, runs), 1)), None)
    for k, row in enumerate(runs):
        cells[k, : len(row)] = row
    return build_table(layout, list(cells.T), source)


def _rows(sheet: Any) -> Iterator[tuple]:
    """The rows that hold anything."""
    sheet.reset_dimensions()  # Some programs state a wrong size.
    width = 0
    for count, row in enumerate(sheet.iter_rows(values_only=True), 1):
        width = max(width, len(row))
        check_size(count, width)
        if row.count(None) < len(row):
            checkpoint()
            yield row


def _as_row(values: tuple) -> Row:
    return Row(tuple(cell_text(value) for value in values))


def _is_run(row: tuple) -> bool:
    return any(isinstance(value, int | float) for value in row) or _as_row(row).is_run


def _count_numbers(sheet: Any) -> int:
    return sum(_as_row(row).kinds.count("number") for row in islice(_rows(sheet), _HEAD_ROWS))
