"""Recognising the columns that follow from one other column: flags and ties."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb
from typing import Literal

import numpy as np

from ridge_explorer.data.guessing.evidence import sample
from ridge_explorer.data.names import shortened
from ridge_explorer.data.shapes import explained, standardised
from ridge_explorer.data.table import Table
from ridge_explorer.numerics.arrays import Array, Mask

_FEWEST_RUNS = 8
_MOST_FLAGS = 50  # More than this are a design of switches.
_ODDS = 1_000


@dataclass(frozen=True)
class Derived:
    """Column `name` follows from `origin`. A "switch" may instead be the cause of `origin`."""

    name: str
    origin: str
    warning: str
    kind: Literal["tie", "flag", "switch"]


def flags(table: Table, names: Sequence[str]) -> Iterator[Derived]:
    """Columns of 0 and 1 that say whether another column is above some threshold."""
    binary = [name for name in names if _is_binary(table[name].values)]
    others = [name for name in names if name not in binary]
    if not binary or len(binary) > _MOST_FLAGS or len(others) < 2:
        return
    complete = np.logical_and.reduce([~np.isnan(table[name].values) for name in names])
    for name in binary:
        rows = complete if complete.sum() >= _FEWEST_RUNS else ~np.isnan(table[name].values)
        values, _ = sample(table, [name, *others], np.flatnonzero(rows))
        on, values = values[:, 0] == 1, values[:, 1:]
        if comb(len(on), int(on.sum())) < _ODDS * len(others):
            continue
        gaps = _gaps(values, on)
        k = int(gaps.argmax())
        if gaps[k] > 0:
            # A switch that dominates an output divides it too, but leaves a gap, or leaves the
            # other columns little to explain.
            later = names.index(name) > names.index(others[k])
            likely = gaps[k] < 0.25 and (later or explained(values, k) > 0.5)
            warning = _flag_warning(name, others[k], likely)
            yield Derived(name, others[k], warning, "flag" if likely else "switch")


def ties(table: Table, names: Sequence[str]) -> Iterator[Derived]:
    """Columns that are an earlier one, or the same on another scale."""
    if table.n_rows < _FEWEST_RUNS or len(names) < 2:
        return
    values, _ = sample(table, names)
    varying = np.flatnonzero(np.ptp(values, axis=0) > 0)
    z = standardised(values[:, varying])
    # Tied columns have the same projection, apart from its sign, so they sort next to each other.
    order = np.argsort(np.abs(np.random.default_rng(0).normal(size=len(z)) @ z), kind="stable")
    groups = [[int(varying[k])] for k in order[:1]]
    for before, k in pairwise(order):
        if abs(z[:, before] @ z[:, k]) / len(z) < 1 - 1e-9:
            groups.append([])
        groups[-1].append(int(varying[k]))
    for first, *later in map(sorted, groups):
        for k in later:
            verb = "equals" if np.array_equal(values[:, k], values[:, first]) else "follows from"
            warning = f"{shortened(names[k])} {verb} {shortened(names[first])}, so it is ignored."
            yield Derived(names[k], names[first], warning, "tie")


def _is_binary(values: Array) -> bool:
    ones, zeros = values == 1, values == 0
    return bool(ones.any() and zeros.any() and (ones | zeros | np.isnan(values)).all())


def _gaps(values: Array, on: Mask) -> Array:
    """The space between each column's two groups, as a share of its range. Overlap is negative."""
    ones, zeros = values[on], values[~on]
    gaps = np.maximum(ones.min(axis=0) - zeros.max(axis=0), zeros.min(axis=0) - ones.max(axis=0))
    return gaps / np.where(gaps > 0, np.ptp(values, axis=0), 1)


def _flag_warning(name: str, origin: str, likely: bool) -> str:
    name, origin = shortened(name), shortened(origin)
    fact = f"{name} is 1 on one side of a value of {origin} and 0 on the other"
    if likely:
        return f"{fact}, so it is ignored as a flag computed from {origin}."
    return f"{fact}. If it was computed from {origin}, it must not be an input."
