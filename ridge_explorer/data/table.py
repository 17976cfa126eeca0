"""Tables of runs: named columns of equal length."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.columns import Column, make_column, position_name
from ridge_explorer.data.names import Lookup, listing, unique
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["Column", "Table", "check_size", "from_frame", "join", "tabulate"]


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]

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

    def from_source(self, source: str) -> "Table":
        return Table(tuple(replace(column, source=source) for column in self.columns))

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def check_size(n_rows: int, n_columns: int) -> None:
    limits.at_most(n_rows, limits.ROWS, "rows")
    limits.at_most(n_columns, limits.COLUMNS, "columns")
    limits.at_most(n_rows * n_columns, limits.CELLS, "cells")


def tabulate(columns: Sequence[Column]) -> Table:
    """A table in which nameless columns are called after their position and no name repeats."""
    names = unique(
        position_name(position) if _nameless(column) else column.name
        for position, column in enumerate(columns)
    )
    return Table(tuple(replace(c, name=name) for c, name in zip(columns, names, strict=True)))


def join(tables: Sequence[Table]) -> Table:
    """The tables side by side, row by row, or by a column of identifiers that they share."""
    first = tables[0]
    for table in tables[1:]:
        if table.n_rows != tables[0].n_rows:
            raise InputError(
                f"{tables[0].columns[0].source} has {tables[0].n_rows:,} rows of data but "
                f"{table.columns[0].source} has {table.n_rows:,}. Files are joined row by row, "
                "so they need the same number. Blank rows do not count: write NaN for a failed run."
            )
    aligned = first, *(_in_order_of(first, table) for table in tables[1:])
    return tabulate([column for table in aligned for column in table.columns])


def _in_order_of(first: Table, other: Table) -> Table:
    """`other`, reordered if a column of both holds the same unique cells in another order."""
    find = Lookup(first.names)
    for column in other.columns:
        if column.named and (name := find(column.name)):
            ours, theirs = (np.asarray(c.text or c.values) for c in (first[name], column))
            keys, places = np.unique(theirs, return_index=True)
            if np.array_equal(keys, np.sort(ours)):
                order = places[np.searchsorted(keys, ours)]
                return Table(tuple(column.take(order) for column in other.columns))
    return other


def from_frame(frame: "DataFrame") -> Table:
    """A DataFrame's columns. Its index is left out, and labels 0, 1, 2, … count as no names."""
    check_size(*frame.shape)
    nameless = list(frame.columns) == list(range(frame.shape[1]))
    columns = []
    for label, series in frame.items():
        name = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        cells = series.astype(str) if series.dtype.kind in "mM" else series
        columns.append(make_column("" if nameless else name, cells.to_numpy(), "the table"))
    return tabulate(columns)


def _nameless(column: Column) -> bool:
    return not column.named and bool(re.fullmatch(r"(column \d+)?", column.name))
