"""Tables in the sheets of an .xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from openpyxl import load_workbook

from ridge_explorer.data.columns import cell_text, position_name
from ridge_explorer.data.formats.blocks import Block, Sorter
from ridge_explorer.data.formats.layout import Layout, Row, find_layout, first_run
from ridge_explorer.data.formats.sheet import Sheet, Unsaved
from ridge_explorer.data.formats.stacking import build_table
from ridge_explorer.data.names import listing, loose
from ridge_explorer.data.table import Table, join
from ridge_explorer.errors import InputError

_HEAD_ROWS = 100


class _UnsavedFormulas(InputError):
    """Unlike other faults, this one refuses the workbook even if it is in a further sheet."""


def sheets(content: bytes) -> dict[str, Sheet]:
    """The visible sheets come first."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # About styles and features that go unread.
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    uncalculated = _asks_for_calculation(content)
    found = [(sheet.title, Sheet(sheet, uncalculated)) for sheet in book.worksheets]
    return dict(sorted(found, key=lambda item: item[1].hidden))


def read_workbook(source: str, content: bytes, title: str | None) -> Table:
    """Without a title, the first sheet well filled with numbers, and any that continue its rows."""
    available = sheets(content)
    if title is None:
        tables = _default_tables(available, source)
    elif title in available:
        tables = {title: _read_sheet(available[title], source)}
    else:
        raise InputError(f"There is no sheet '{title}'. The sheets are {listing([*available])}.")
    read = [name for name in available if name in tables]
    table = (
        join([_from_sheet(tables[name], name) for name in read]) if read[1:] else tables[read[0]]
    )
    unread = [n + " (hidden)" * sheet.hidden for n, sheet in available.items() if n not in tables]
    if len(available) == 1:
        return table
    which = f"The runs are from the sheet{'s' * (len(read) > 1)} {listing(read)}."
    return table.remarking(which + f" Not read: {listing(unread)}." * bool(unread))


def _asks_for_calculation(content: bytes) -> bool:
    """openpyxl reports this setting as on even where the file does not have it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        return any(re.search(rb'fullCalcOnLoad="(1|true)"', part) for part in parts)


def _from_sheet(table: Table, title: str) -> Table:
    remarks = tuple(f"In the sheet {title}: {remark}" for remark in table.remarks)
    return replace(table.from_source(title), remarks=remarks)


def _default_tables(available: dict[str, Sheet], source: str) -> dict[str, Table]:
    """Hidden sheets count only if no visible one holds a number."""
    numbers = {name: _count_numbers(sheet) for name, sheet in available.items()}
    visible = {name: count for name, count in numbers.items() if not available[name].hidden}
    numbers = visible if any(visible.values()) else numbers
    title = next(name for name in numbers if 2 * numbers[name] >= max(numbers.values()))
    tables = {title: _read_sheet(available[title], source)}
    for name in numbers:
        if name != title and (more := _continuation(available[name], source, tables.values())):
            tables[name] = more
    return tables


def _continuation(sheet: Sheet, source: str, tables: Collection[Table]) -> Table | None:
    """The sheet, if it has as many runs and other names, apart from a first column of labels."""
    known = {loose(c.name): c for table in tables for c in table.columns if c.named}
    try:
        names = [loose(name) for name in _layout(sheet)[0].names if name]
        if not known or not names or known.keys() & (names[1:] or names):
            return None
        table = _read_sheet(sheet, source, next(iter(tables)).n_rows)
    except _UnsavedFormulas:
        raise
    except InputError:  # Any sheet may hold notes or workings that make no table.
        return None
    first = table.columns[0]
    if (shared := known.get(loose(first.name))) and sorted(shared.cells()) != sorted(first.cells()):
        return None
    return table


def _layout(sheet: Sheet) -> tuple[Layout, int]:
    """The layout, and the number of the first row of data."""
    head = {number: _as_row(row) for number, row in islice(sheet.rows(), _HEAD_ROWS)}
    rows = list(head.values())
    layout = find_layout(rows, first_run(rows))
    if layout.start >= len(head):
        raise InputError("There are no rows of numbers.")
    return layout, list(head)[layout.start]


def _read_sheet(sheet: Sheet, source: str, n_runs: int | None = None) -> Table:
    layout, first = _layout(sheet)
    rows = {number: row for number, row in sheet.rows(first) if number >= first}
    sorter = Sorter(layout, "row", lambda number: _as_row(rows[number]))
    for number, row in rows.items():
        if any(isinstance(value, int | float) for value in row):
            sorter.add_run(number)
        else:
            sorter.add(number, _as_row(row))
    blocks, remarks = sorter.finish()
    if n_runs not in (None, sum(len(block.runs) for block in blocks)):
        raise InputError(f"The sheet does not have {n_runs:,} runs.")
    cells = [_cells(block, [rows[number] for number in block.runs]) for block in blocks]
    return build_table(blocks, cells, source, "row", remarks)


def _cells(block: Block, runs: Sequence[list]) -> list[np.ndarray]:
    cells = np.full((len(runs), max(len(block.layout.names), *map(len, runs), 1)), None)
    for k, row in enumerate(runs):
        cells[k, : len(row)] = row
    unsaved = [k for k, column in enumerate(cells.T) if Unsaved in map(type, column)]
    if unsaved:
        names = [block.layout.heading(k)[0] or position_name(k) for k in unsaved]
        raise _UnsavedFormulas(
            f"The formulas in {listing(names)} have no saved values. Open the workbook in Excel "
            "or LibreOffice, recalculate it and save it."
        )
    return list(cells.T)


def _as_row(values: Sequence[object]) -> Row:
    return Row(tuple(cell_text(value) for value in values))


def _count_numbers(sheet: Sheet) -> int:
    return sum(_as_row(row).kinds.count("number") for _, row in islice(sheet.rows(), _HEAD_ROWS))
