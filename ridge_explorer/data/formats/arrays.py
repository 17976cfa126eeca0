"""Tables from the arrays in NumPy and MATLAB files."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.columns import Column, make_column
from ridge_explorer.data.table import Table, check_size, tabulate
from ridge_explorer.errors import InputError

_BOUNDS = re.compile(r"x?_?(lb|ub|l|u|lower|upper|min|max|bounds|limits)", re.IGNORECASE)


def read_npy(source: str, content: bytes) -> Table:
    array = _load(io.BytesIO(content))
    if array is None:
        raise InputError("The array holds Python objects, which are never unpickled.")
    return from_arrays(source, {"": array})


def read_npz(source: str, content: bytes) -> Table:
    arrays = {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            name = member.removesuffix(".npy")
            with archive.open(member) as stream:
                if member != name and (array := _load(stream)) is not None:
                    arrays[name] = array
    return from_arrays(source, arrays)


def from_arrays(source: str, arrays: dict[str, np.ndarray]) -> Table:
    """The arrays side by side. Settings, bounds and others without an entry per run are skipped."""
    arrays = {name: array.squeeze() for name, array in arrays.items() if array.size > 1}
    if not arrays:
        raise InputError(
            "There is no array of numbers. MATLAB tables and cell arrays are not read."
        )
    n_runs = _runs(arrays)
    check_size(n_runs, sum(a.size // n_runs for a in arrays.values()))
    columns: list[Column] = []
    for name, array in arrays.items():
        if n_runs in array.shape:
            columns += _columns(source, name, np.moveaxis(array, array.shape.index(n_runs), 0))
        elif 2 * len(array) > n_runs and not _per_input(array, arrays):
            other = next(key for key in arrays if n_runs in arrays[key].shape)
            raise InputError(
                f"Array '{other}' has {n_runs:,} rows but '{name}' has {len(array):,}."
            )
    return tabulate(columns)


def _runs(arrays: dict[str, np.ndarray]) -> int:
    """The largest array's rows, or its columns if only they match a vector of outputs."""
    shape = max(arrays.values(), key=lambda array: array.size).shape
    vectors = {len(a) for name, a in arrays.items() if a.ndim == 1 and not _BOUNDS.fullmatch(name)}
    turned = shape[-1] > shape[0] and shape[-1] in vectors and shape[0] not in vectors
    return shape[-1] if turned else shape[0]


def _per_input(array: np.ndarray, arrays: dict[str, np.ndarray]) -> bool:
    return any(other is not array and other.shape[1:] == (len(array),) for other in arrays.values())


def _columns(source: str, name: str, array: np.ndarray) -> Iterator[Column]:
    if array.dtype.names:
        for field in array.dtype.names:
            yield from _columns(source, field, array[field])
    elif array.ndim == 1:
        yield make_column(name, array, source)
    else:
        check_size(len(array), math.prod(array.shape[1:]))
        stem = f"{name}_" if name[-1:].isdigit() else name
        for k, cells in enumerate(array.reshape(len(array), -1).T, 1):
            yield replace(make_column(stem and f"{stem}{k}", cells, source), named=False)


def _load(stream: IO[bytes]) -> np.ndarray | None:
    """The array, once its stated size has been checked, or None if it is a pickle."""
    old = np.lib.format.read_magic(stream) == (1, 0)
    read_header = (
        np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
    )
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        return None
    limits.at_most(math.prod(shape), limits.CELLS, "cells")
    limits.at_most(math.prod(shape) * dtype.itemsize, limits.UNPACKED_BYTES, "unpacked bytes")
    stream.seek(0)
    return np.lib.format.read_array(stream, allow_pickle=False)
