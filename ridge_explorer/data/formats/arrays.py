"""Tables from the arrays in NumPy, MATLAB and Octave files."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ridge_explorer.data.columns import Column
from ridge_explorer.data.compound import make_columns, numbered
from ridge_explorer.data.names import listing, unique
from ridge_explorer.data.table import Table, check_size, tabulate
from ridge_explorer.errors import InputError

Stored = tuple[tuple[str, ...], np.ndarray | None]
"""The names of a variable's structs and its own, and its array or None if that cannot be read."""
Arrays = dict[str, np.ndarray]

_BOUNDS = re.compile(r"x?_?(lb|ub|l|u|lower|upper|min|max|bounds|limits)", re.IGNORECASE)
_INPUTS = re.compile(r"(?:^|[._])(?:x|inputs?)(?:$|[._])|^x(?=train|test|val)", re.IGNORECASE)


def table_titles(stored: Sequence[Stored]) -> list[str]:
    """The arrays of each table, as `from_arrays` takes them, if there are several tables."""
    tables = _tables(_usable(_named(stored)))
    return [", ".join(table) for table in tables] if len(tables) > 1 else []


def from_arrays(source: str, stored: Sequence[Stored], choice: str | None) -> Table:
    """The arrays side by side: those that `choice` lists, or else those of the largest table."""
    named = _named(stored)
    arrays = _usable(named)
    if not arrays:
        raise InputError(
            "There is no array of numbers. MATLAB tables and cell arrays are not read."
        )
    tables = _tables(arrays)
    picked = _picked(arrays, choice, len(tables) > 1)
    others = [table for table in tables if table.keys().isdisjoint(picked or tables[0])]
    elsewhere = {name for table in others for name in table}
    candidates = picked or {name: array for name, array in arrays.items() if name not in elsewhere}
    n_runs = _runs(candidates)
    used = _with_runs(candidates, n_runs)
    for name, array in candidates.items():
        if name not in used and (picked or _nearly_fits(array, n_runs, candidates)):
            raise InputError(
                f"Array '{next(iter(used))}' has {n_runs:,} rows but '{name}' has {len(array):,}."
            )
    check_size(n_runs, sum(array.size // n_runs for array in used.values()))
    columns, remarks = list[Column](), list[str]()
    for name, array in used.items():
        by_run = np.moveaxis(array, array.shape.index(n_runs), 0)
        columns += _columns(source, name, by_run, remarks)
    reasons = {
        "they make another table, which you can choose instead": [
            n for n in named if n in elsewhere
        ],
        "they are not arrays of numbers": [n for n in named if named[n] is None],
        "they were not chosen" if picked else f"they lack an entry for each of {n_runs:,} runs": [
            n for n in named if named[n] is not None and n not in used and n not in elsewhere
        ],
    }
    remarks += [f"Not read, as {why}: {listing(names)}." for why, names in reasons.items() if names]
    return tabulate(columns, remarks)


def _named(stored: Sequence[Stored]) -> dict[str, np.ndarray | None]:
    """Fields go by their own names. If any two share one, all take their structs' names too."""
    clash = max(Counter(path[-1] for path, _ in stored).values(), default=0) > 1
    names = unique(".".join(path) if clash else path[-1] for path, _ in stored)
    return {name: array for name, (_, array) in zip(names, stored, strict=True)}


def _usable(named: dict[str, np.ndarray | None]) -> Arrays:
    return {name: a.squeeze() for name, a in named.items() if a is not None and a.size > 1}


def _picked(arrays: Arrays, choice: str | None, several: bool) -> Arrays:
    """A choice that a file of one table knows nothing of is a sheet of a workbook beside it."""
    names = [name.strip() for name in choice.split(",")] if choice else []
    unknown = [name for name in names if name not in arrays]
    if unknown and (several or unknown != names):
        raise InputError(
            f"There is no array {listing(unknown)}. The arrays are {listing([*arrays], 30)}."
        )
    return {name: arrays[name] for name in names if name in arrays}


def _tables(arrays: Arrays) -> list[Arrays]:
    """The sets of arrays that belong together, the largest first."""
    tables, rest = list[Arrays](), dict(arrays)
    while rest:
        table = _with_runs(rest, _runs(rest))
        rest = {name: array for name, array in rest.items() if name not in table}
        matrix = any(a.ndim > 1 and not _BOUNDS.fullmatch(name) for name, a in table.items())
        if not tables or (matrix and len(table) > 1 and not _per_input(_runs(table), tables[0])):
            tables += _by_inputs(table)
    return tables


def _by_inputs(arrays: Arrays) -> list[Arrays]:
    """X_train and y_train apart from X_test and y_test, although all have as many rows."""
    labels = [
        _INPUTS.sub("", name) for name, a in arrays.items() if a.ndim > 1 and _INPUTS.search(name)
    ]
    parts: dict[str, Arrays] = {label: {} for label in labels}
    for name, array in arrays.items():
        fitting = [label for label in labels if name.startswith(label) or name.endswith(label)]
        parts.setdefault(max(fitting, key=len, default=next(iter(labels), "")), {})[name] = array
    return list(parts.values()) if min(map(len, parts.values())) > 1 else [arrays]


def _runs(arrays: Arrays) -> int:
    """The largest array's rows, or its columns if only they match a vector of outputs."""
    shape = max(arrays.values(), key=lambda array: array.size).shape
    vectors = {len(a) for name, a in arrays.items() if a.ndim == 1 and not _BOUNDS.fullmatch(name)}
    upright = shape[0] in vectors or any(
        a.ndim > 1
        and len(a) == shape[0]
        and shape[-1] not in a.shape
        and not _BOUNDS.fullmatch(name)
        for name, a in arrays.items()
    )
    turned = shape[-1] > shape[0] and shape[-1] in vectors and not upright
    return shape[-1] if turned else shape[0]


def _with_runs(arrays: Arrays, n_runs: int) -> Arrays:
    return {name: array for name, array in arrays.items() if n_runs in array.shape}


def _nearly_fits(array: np.ndarray, n_runs: int, arrays: Arrays) -> bool:
    others = {name: other for name, other in arrays.items() if other is not array}
    return 2 * len(array) > n_runs and not _per_input(len(array), others)


def _per_input(length: int, arrays: Arrays) -> bool:
    """Whether an array of this length has an entry for each column of one of the matrices."""
    return any(array.shape[1:] == (length,) for array in arrays.values())


def _columns(source: str, name: str, array: np.ndarray, remarks: list[str]) -> Iterator[Column]:
    if array.dtype.names:
        for field in array.dtype.names:
            yield from _columns(source, field, array[field], remarks)
    elif array.ndim == 1:
        yield from make_columns(name, array, source, remarks)
    else:
        check_size(len(array), math.prod(array.shape[1:]))
        for k, cells in enumerate(array.reshape(len(array), -1).T, 1):
            parts = make_columns(numbered(name, k), cells, source, remarks if k == 1 else [])
            yield from (replace(part, named=len(parts) > 1) for part in parts)
