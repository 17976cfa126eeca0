"""Frozen results as JSON plus arrays, and back. Only the types that annotations name are built."""

import types
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

_hints = cache(get_type_hints)


def encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """`value` as JSON data. Its arrays are appended to `arrays` and referred to by position."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if is_dataclass(value):
        content = {
            field.name: encode(getattr(value, field.name), arrays) for field in fields(value)
        }
        return {"type": type(value).__name__, **content}
    if isinstance(value, dict):
        return {key: encode(item, arrays) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [encode(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def decode(kind: Any, data: Any, arrays: list[np.ndarray]) -> Any:
    """The inverse of `encode` for a value annotated as `kind`. Raises ValueError on a mismatch."""
    origin, options = get_origin(kind) or kind, get_args(kind)
    if origin in {Union, types.UnionType}:
        kind = next((option for option in options if _fits(option, data)), options[0])
        return decode(kind, data, arrays)
    if not _fits(kind, data):
        raise ValueError(f"expected {getattr(origin, '__name__', origin)}, found {str(data)[:40]}")
    if _is_array(kind):
        return arrays[data["array"]]
    if is_dataclass(origin):
        hints = _hints(kind)
        content = {name: item for name, item in data.items() if name != "type"}
        return kind(**{name: decode(hints[name], item, arrays) for name, item in content.items()})
    if origin is dict:
        return {key: decode(options[1], item, arrays) for key, item in data.items()}
    if origin is tuple:
        kinds = options[:1] * len(data) if options[-1] is ... else options
        return tuple(decode(k, item, arrays) for k, item in zip(kinds, data, strict=True))
    return data


def _is_array(kind: Any) -> bool:
    return getattr(get_origin(kind), "__name__", "").lower() == "ndarray"


def _fits(kind: Any, data: Any) -> bool:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return data in get_args(kind)
    if _is_array(kind):
        return isinstance(data, dict) and "array" in data
    if is_dataclass(origin):
        return isinstance(data, dict) and data.get("type") == kind.__name__
    return isinstance(data, {tuple: list, float: float | int}.get(origin, origin))
