"""Tables from the numeric arrays in a MATLAB file, including those in a struct."""

import io
import math
import struct
import zlib
from collections.abc import Iterator

import numpy as np
from scipy.io import loadmat

from ridge_explorer import limits
from ridge_explorer.data.formats.arrays import from_arrays
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_STRUCT, _NUMBER_CLASSES = 2, range(6, 16)
_COMPLEX = 0x800
Element = tuple[int, memoryview]


def read_matlab(source: str, content: bytes) -> Table:
    if content.startswith(b"MATLAB 7.3"):
        raise InputError("Version 7.3 files are not read. In MATLAB, save it with the -v7 option.")
    order = "<" if content[126:128] == b"IM" else ">"
    stored = list(_elements(memoryview(content)[_HEADER:], order, padded=False))
    sizes = [_unpacked_size(element, order) for element in stored]
    limits.at_most(sum(sizes), limits.UNPACKED_BYTES, "unpacked bytes")
    arrays: dict[str, np.ndarray] = {}
    for (code, data), size in zip(stored, sizes, strict=True):
        if code == _COMPRESSED:
            data = memoryview(zlib.decompressobj().decompress(data, size + 8))[8:]
        for name, matrix in _numeric_matrices(data, order):
            # SciPy's reader trusts the file and can crash, so it sees only checked matrices.
            alone = content[:_HEADER] + struct.pack(order + "II", _MATRIX, len(matrix)) + matrix
            *_, array = loadmat(io.BytesIO(alone)).values()
            arrays[name] = array
            limits.at_most(sum(a.size for a in arrays.values()), limits.CELLS, "cells")
    return from_arrays(source, arrays)


def _elements(data: memoryview, order: str, padded: bool = True) -> Iterator[Element]:
    """The type code and bytes of each tagged element."""
    at = 0
    while at + 8 <= len(data):
        code, size = struct.unpack_from(order + "II", data, at)
        if code >> 16:  # Up to four bytes share the tag.
            yield code & 0xFFFF, data[at + 4 : at + 4 + (code >> 16)]
            at += 8
        elif not code or at + 8 + size > len(data):
            raise InputError("The file is cut short or damaged.")
        else:
            yield code, data[at + 8 : at + 8 + size]
            at += 8 + size + (-size % 8 if padded else 0)


def _unpacked_size(element: Element, order: str) -> int:
    code, data = element
    if code != _COMPRESSED:
        return len(data)
    return struct.unpack(order + "II", zlib.decompressobj().decompress(data[:1024], 8))[1]


def _numeric_matrices(
    matrix: memoryview, order: str, name: str = ""
) -> Iterator[tuple[str, memoryview]]:
    parts = list(_elements(matrix, order))
    if len(parts) < 4:
        return
    if len(parts[0][1]) != 8:
        raise InputError("The file is damaged.")
    flags = struct.unpack_from(order + "I", parts[0][1])[0]
    name = name or bytes(parts[2][1]).decode("latin-1")
    if flags & 0xFF in _NUMBER_CLASSES and name and not flags & _COMPLEX:
        if parts[3][0] not in _NUMBER_TYPES:
            raise InputError(f"Array '{name}' is damaged.")
        yield name, matrix
    elif (
        flags & 0xFF == _STRUCT
        and math.prod(np.frombuffer(parts[1][1], order + "i4").tolist()) == 1
    ):
        length = struct.unpack(order + "I", parts[3][1])[0]
        for k, (_, field) in enumerate(parts[5:]):
            label = bytes(parts[4][1][k * length : (k + 1) * length]).split(b"\0")[0]
            yield from _numeric_matrices(field, order, label.decode("latin-1"))
