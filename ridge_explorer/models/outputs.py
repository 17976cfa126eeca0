"""What a solver gives back, as named numbers."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Real

from ridge_explorer import limits
from ridge_explorer.errors import InputError

_NUMBER = re.compile(r"(?ai)\s*[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)\s*")
_DEEPEST, _LONGEST_ERROR = 8, 300


@dataclass(frozen=True)
class Result:
    """A finished run. One that failed has no outputs, and an `error` that says why."""

    id: int
    inputs: dict[str, float | str]
    outputs: dict[str, float] = field(default_factory=dict)
    error: str = ""


def reason(error: BaseException) -> str:
    """Why a run failed, in one line that fits a table's cell."""
    text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return _printable(text)[:_LONGEST_ERROR]


def read_outputs(content: bytes) -> dict[str, float]:
    """The numbers in a JSON object."""
    try:
        found = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The output file is not JSON: {error}") from error
    if not isinstance(found, dict):
        raise InputError('The output file must hold a JSON object, such as {"mass": 3.2}.')
    return named_numbers(found)


def named_numbers(outputs: Mapping[object, object]) -> dict[str, float]:
    """A list `cp` gives `cp_0`, `cp_1` and so on, and an object `force` gives `force.x`.

    Text and nulls are passed over, and whatever is not finite becomes NaN.
    """
    numbers: dict[str, float] = {}
    for name, number in _flattened("", outputs, 0):
        if name in numbers:
            raise InputError(f"Two outputs would be named '{name}'.")
        numbers[name] = number if math.isfinite(number) else math.nan
        limits.at_most(len(numbers), limits.COLUMNS // 2, "numbers in one run's outputs")
    if not numbers:
        raise InputError(f"The solver gave no number, but {outputs!r:.100}")
    return numbers


def _flattened(name: str, value: object, depth: int) -> Iterator[tuple[str, float]]:
    limits.at_most(depth, _DEEPEST, "levels of lists and objects in the outputs")
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        for key, item in value.items():
            if part := _printable(str(key)):
                yield from _flattened(f"{name}.{part}" if name else part, item, depth + 1)
    elif isinstance(value, list | tuple):
        for k, item in enumerate(value):
            yield from _flattened(f"{name}_{k}", math.nan if item is None else item, depth + 1)
    elif isinstance(value, Real):
        yield (
            name,
            math.nan if isinstance(value, int) and value.bit_length() > 1000 else float(value),
        )
    elif isinstance(value, str):
        if _NUMBER.fullmatch(value):
            yield name, float(value)
    elif value is not None:
        raise InputError(f"The output '{name}' is not a real number, but {value!r:.60}.")


def _printable(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
