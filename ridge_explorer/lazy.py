"""Attributes that are computed on first use."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

T = TypeVar("T")


class cached_property(functools.cached_property[T]):  # noqa: TID251
    """As in Python 3.12 and later, which take no lock.

    Python 3.11 has one lock for all of a class's instances. A job that holds it while it waits for
    its turn, and the job whose turn it is, would wait for each other for ever.
    """

    def __init__(self, function: Callable[[Any], T]) -> None:
        super().__init__(function)
        self.lock = nullcontext()
