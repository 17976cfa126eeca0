"""Arrays as `.npy` bytes, and a column's text as an array. Nothing is ever pickled."""

import io
import json
from collections.abc import Sequence

import msgspec
import numpy as np

Arrays = dict[str, np.ndarray]


def array_bytes(array: np.ndarray) -> bytes:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return file.getvalue()


def read_array(content: bytes) -> np.ndarray:
    return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)


def text_array(cells: Sequence[str]) -> np.ndarray:
    return np.frombuffer(json.dumps(cells).encode(), np.uint8)


def array_text(parts: Sequence[np.ndarray], count: int) -> tuple[str, ...]:
    """The `count` cells that these arrays hold between them."""
    cells: list[str] = []
    for part in parts:
        cells += msgspec.convert(json.loads(part.tobytes()), list[str])
        if len(cells) > count:
            raise ValueError("one of its columns has more text than there are runs")
    return tuple(cells)
