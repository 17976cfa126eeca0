"""The arrays in .npy and .npz files."""

import io
import math
import zipfile
from typing import IO

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.formats.arrays import Stored
from ridge_explorer.errors import InputError


def npy_arrays(content: bytes) -> list[Stored]:
    array = _load(io.BytesIO(content))
    if array is None:
        raise InputError("The array holds Python objects, which are never unpickled.")
    return [(("",), array)]


def npz_arrays(content: bytes) -> list[Stored]:
    stored: list[Stored] = []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            name = member.removesuffix(".npy")
            with archive.open(member) as stream:
                stored.append(((name,), _load(stream) if member != name else None))
    return stored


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
