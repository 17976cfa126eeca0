"""The numeric arrays in a MATLAB file, including those in a struct."""

import io
import math
import struct
import zlib
from collections.abc import Iterator

import numpy as np
from scipy.io import loadmat

from ridge_explorer import limits
from ridge_explorer.data.formats.arrays import Stored
from ridge_explorer.errors import InputError

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_STRUCT, _OBJECT, _NUMBER_CLASSES = 2, 17, range(6, 16)
_COMPLEX = 0x800
Element = tuple[int, memoryview]


def matlab_arrays(content: bytes) -> list[Stored]:
    if content.startswith(b"MATLAB 7.3"):
        raise InputError("Version 7.3 files are not read. In MATLAB, save it with the -v7 option.")
    order = "<" if content[126:128] == b"IM" else ">"
    stored = list(_elements(memoryview(content)[_HEADER:], order, padded=False))
    sizes = [_unpacked_size(element, order) for element in stored]
    limits.at_most(sum(sizes), limits.UNPACKED_BYTES, "unpacked bytes")
    arrays, cells = list[Stored](), 0
    for (code, data), size in zip(stored, sizes, strict=True):
        if code == _COMPRESSED:
            data = memoryview(zlib.decompressobj().decompress(data, size + 8))[8:]
        for path, matrix in _variables(data, order):
            array = None
            if matrix is not None:
                # SciPy's reader trusts the file and can crash, so it sees only checked matrices.
                alone = content[:_HEADER] + struct.pack(order + "II", _MATRIX, len(matrix)) + matrix
                *_, array = loadmat(io.BytesIO(alone)).values()
                cells += array.size
                limits.at_most(cells, limits.CELLS, "cells")
            arrays.append((path, array))
    return arrays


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


def _variables(
    matrix: memoryview, order: str, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], memoryview | None]]:
    """Each variable or field by its names, with its bytes if it is a numeric matrix."""
    parts = list(_elements(matrix, order))
    if len(parts) < 3:
        return
    if len(parts[0][1]) != 8:
        raise InputError("The file is damaged.")
    flags = struct.unpack_from(order + "I", parts[0][1])[0]
    form = flags & 0xFF
    # An object, such as a table, has no dimensions before its name.
    path = path or (bytes(parts[1 if form == _OBJECT else 2][1]).decode("latin-1"),)
    if not path[-1]:
        return  # MATLAB's own data about the file's objects.
    if form in _NUMBER_CLASSES:
        count = 2 if flags & _COMPLEX else 1
        if sum(code in _NUMBER_TYPES for code, _ in parts[3 : 3 + count]) < count:
            raise InputError(f"Array '{path[-1]}' is damaged.")
        yield path, matrix
    elif form == _STRUCT and math.prod(np.frombuffer(parts[1][1], order + "i4").tolist()) == 1:
        length = struct.unpack(order + "I", parts[3][1])[0]
        for k, (_, field) in enumerate(parts[5:]):
            label = bytes(parts[4][1][k * length : (k + 1) * length]).split(b"\0")[0]
            yield from _variables(field, order, (*path, label.decode("latin-1")))
    else:
        yield path, None
