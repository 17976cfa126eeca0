"""Tables of runs: named columns of equal length."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
lazy from pandas import DataFrame, Index

from ridge_explorer import limits
from ridge_explorer.data.columns import Column, position_name
from ridge_explorer.data.compound import make_columns
from ridge_explorer.data.names import Lookup, level_key, listing, unique
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array

__all__ = ["Column", "Table", "check_size", "from_frame", "join", "tabulate"]


@dataclass(frozen=True, eq=False)
class Table:
    """`remarks` tell the user what the reader set aside or rearranged.

    `index` holds the nameless row numbers of a DataFrame, by which `join` matches rows.
    """

    columns: tuple[Column, ...]
    remarks: tuple[str, ...] = ()
    index: np.ndarray | None = None

    def __post_init__(self) -> None:
        if not self.columns or not self.n_rows:
            raise InputError("The table has no rows of data.")
        check_size(self.n_rows, len(self.columns))
        if len(self._by_name) < len(self.columns):
            raise InputError("Two columns have the same name.")
        for column in self.columns:
            lengths = {
                len(column.values),
                len(column.values if column.text is None else column.text),
            }
            if lengths != {self.n_rows}:
                raise InputError(f"Column '{column.name}' does not have {self.n_rows:,} rows.")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].values)

    def __getitem__(self, name: str) -> Column:
        if name not in self._by_name:
            raise InputError(
                f"There is no column '{name}'. The columns are {listing(self.names, 30)}."
            )
        return self._by_name[name]

    def matrix(self, names: Sequence[str], rows: np.ndarray | slice = slice(None)) -> Array:
        """These columns' values as a new (rows, names) array."""
        return np.array([self[name].values[rows] for name in names]).T

    def cells(self, names: Sequence[str], row: int) -> list[float | str]:
        """One row's numbers and text."""
        return [self[name].cell(row) for name in names]

    def keys(self, names: Sequence[str]) -> Array:
        """`matrix`, with each text cell as a number that only its own spellings have."""
        found = self.matrix(names)
        for k, text in enumerate(self[name].text for name in names):
            if text:
                found[:, k] = list(map(cell_key, text))
        return found

    def from_source(self, source: str) -> Table:
        return replace(self, columns=tuple(replace(c, source=source) for c in self.columns))

    def remarking(self, *remarks: str) -> Table:
        return replace(self, remarks=self.remarks + remarks)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def cell_key(cell: float | str) -> float:
    if not isinstance(cell, str):
        return cell
    return zlib.crc32(level_key(cell).encode(errors="replace")) if cell else np.nan


def check_size(n_rows: int, n_columns: int) -> None:
    limits.at_most(n_rows, limits.ROWS, "rows")
    limits.at_most(n_columns, limits.COLUMNS, "columns")
    limits.at_most(n_rows * n_columns, limits.CELLS, "cells")


def tabulate(columns: Sequence[Column], remarks: Sequence[str] = ()) -> Table:
    """A table in which nameless columns are called after their position and no name repeats."""
    names = unique(
        position_name(position) if _nameless(column) else column.name
        for position, column in enumerate(columns)
    )
    named = tuple(replace(c, name=name) for c, name in zip(columns, names, strict=True))
    return Table(named, tuple(remarks))


def join(tables: Sequence[Table]) -> Table:
    """The tables side by side, row by row, or by an index or identifiers that they share."""
    first = tables[0]
    for table in tables[1:]:
        if table.n_rows != tables[0].n_rows:
            raise InputError(
                f"{tables[0].columns[0].source} has {tables[0].n_rows:,} rows of data but "
                f"{table.columns[0].source} has {table.n_rows:,}. Files are joined row by row, "
                "so they need the same number. Blank rows do not count: write NaN for a failed run."
            )
    aligned = [first]
    for table in tables[1:]:
        aligned.append(_in_order_of(aligned, table))
    remarks = [remark for table in aligned for remark in table.remarks]
    return tabulate([column for table in aligned for column in table.columns], remarks)


def _in_order_of(earlier: Sequence[Table], other: Table) -> Table:
    """`other`, reordered if a column or the index holds the same unique cells in another order."""
    first, source = earlier[0], other.columns[0].source
    find = Lookup(first.names)
    keys = [
        (name, _keys(first[name]), _keys(column))
        for column in other.columns
        if column.named and (name := find(column.name))
    ]
    indexed = next((table.index for table in earlier if table.index is not None), None)
    if indexed is not None and other.index is not None:
        keys.append(("the index", indexed, other.index))
    for name, ours, theirs in keys:
        if np.array_equal(ours, theirs) and len(np.unique(ours)) == len(ours):
            return other
        distinct, places = np.unique(theirs, return_index=True)
        if np.array_equal(distinct, np.sort(ours)):
            order = places[np.searchsorted(distinct, ours)]
            return Table(
                tuple(column.take(order) for column in other.columns),
                (*other.remarks, f"The rows of {source} were put in order by {name}."),
                None if other.index is None else other.index[order],
            )
    if indexed is not None and other.index is not None and (indexed != other.index).any():
        return other.remarking(
            f"The index of {source} does not match the one before it, so the files were joined "
            "row by row. Check that they hold the same runs in the same order."
        )
    return other


def _keys(column: Column) -> np.ndarray:
    return np.asarray(column.text or column.values)


def from_frame(frame: DataFrame) -> Table:
    """A DataFrame's columns, after the levels of its index that have a name or hold text.

    Column labels 0, 1, 2, … count as no names.
    """
    check_size(*frame.shape)
    nameless = list(frame.columns) == list(range(frame.shape[1]))
    levels = [frame.index.get_level_values(k) for k in range(frame.index.nlevels)]
    labelled = [
        ("index" if level.name is None else level.name, level)
        for level in levels
        if (_holds_text(level) if level.name is None else level.name not in list(frame.columns))
    ]
    labelled += [("" if nameless else label, series) for label, series in frame.items()]
    columns, remarks = list[Column](), list[str]()
    for label, series in labelled:
        name = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        cells = series.astype(str) if series.dtype.kind in "mM" else series
        columns += make_columns(name, cells.to_numpy(), "the table", remarks)
    numbers = frame.index.name is None and frame.index.dtype.kind in "iu"
    return replace(tabulate(columns, remarks), index=frame.index.to_numpy() if numbers else None)


def _holds_text(level: Index) -> bool:
    return any(isinstance(label, str) for label in level[:1])


def _nameless(column: Column) -> bool:
    return not column.named and bool(re.fullmatch(r"(column \d+)?", column.name))
