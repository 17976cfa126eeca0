"""Outputs that are curves: a block of columns, each at a position along an axis."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.names import listing, unique, unit_in
from ridge_explorer.data.roles import Along, Role
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array

_NUMBERED = re.compile(
    r"(?P<stem>.*?)(?P<number>(?:(?<![^\W_])-)?(?:\d+(?:[.,p]\d+)?|\.\d+)(?:[eE][-+]?\d+)?)"
    r"(?P<rest>\D*?(?:\s*\[[^\[\]]*\]|\s+\([^()]*\))?)"
)
_AXIS_STATED = re.compile(r"(?P<name>.*?)(?:\s+at\s+|[\s_@,(\[]+|^)(?P<axis>[^\s_@,(\[=]+)\s*=\s*")
_AXIS_IMPLIED = re.compile(
    r"(?P<name>.+?)[\s_@(\[]+(?:at[\s_])?(?P<axis>[txyzfrs]|time|step|day|year|freq(?:uency)?)[\s_]?"
)
_LONGEST_NAME, _SEPARATORS = 200, " _-.:@([=#"


@dataclass(frozen=True, eq=False)
class Curve:
    """`columns` are in the order of their `positions`, which rise."""

    name: str
    axis: str
    columns: tuple[str, ...]
    positions: Array

    def describe(self) -> str:
        first, last = self.positions[[0, -1]]
        return f"{len(self.columns):,} values along {self.axis} from {first:.6g} to {last:.6g}"


def curves_in(roles: Mapping[str, Role]) -> dict[str, Curve]:
    members: dict[str, list[tuple[float, str, str]]] = {}
    for column, role in roles.items():
        if role.kind == "curve" and (along := role.along):
            members.setdefault(along.curve, []).append((along.position, column, along.axis))
    return {
        name: Curve(name, axes[0], columns, np.array(positions))
        for name, found in members.items()
        for positions, columns, axes in [zip(*sorted(found), strict=True)]
    }


def numbered_blocks(names: Collection[str]) -> list[list[str]]:
    """The names, grouped where they differ only in their last number."""
    blocks: dict[tuple[str, str], list[str]] = {}
    for name in names:
        if match := _NUMBERED.fullmatch(name[:_LONGEST_NAME]):
            blocks.setdefault((match["stem"], match["rest"]), []).append(name)
    return list(blocks.values())


def curve_roles(table: Table, columns: Sequence[str], taken: Collection[str]) -> dict[str, Role]:
    """These columns as one curve, whose name is none of those `taken`.

    A column that most of the runs with a curve lack is ignored, or no run would be whole.
    """
    name, axis, positions = _read_names(columns, table[columns[0]].named)
    name = unique([*taken, name])[-1]
    present = np.abs(table.matrix(columns)) <= limits.MAGNITUDE
    usable = 2 * present.sum(axis=0) > present.any(axis=1).sum()
    if usable.sum() < 2:
        raise InputError(
            f"A curve needs at least two columns of numbers, unlike {listing(columns)}."
        )
    return {
        column: Role("curve", along=Along(name, axis, position)) if kept else Role("ignored")
        for column, position, kept in zip(columns, positions, usable, strict=True)
    }


def column_name(curve: str, axis: str, position: float, digits: int = 12) -> str:
    """The name that `curve_roles` reads back as this curve, axis and position."""
    return f"{curve} at {axis}={position:.{digits}g}"


def _read_names(columns: Sequence[str], named: bool) -> tuple[str, str, list[float]]:
    """The curve's name, its axis and its positions, which count from 1 if the names have none."""
    matches = [m for name in columns if (m := _NUMBERED.fullmatch(name[:_LONGEST_NAME]))]
    positions = [float(re.sub("[,p]", ".", match["number"])) for match in matches]
    alike = len({(match["stem"], match["rest"]) for match in matches}) == 1
    if not (named and alike and len({*positions}) == len(columns) and np.isfinite(positions).all()):
        stem = _shared_start(columns).strip(_SEPARATORS) if named else ""
        return stem or "curve", "position", np.arange(1.0, len(columns) + 1).tolist()
    stem, rest = matches[0]["stem"], matches[0]["rest"]
    parts = _AXIS_STATED.fullmatch(stem) or _AXIS_IMPLIED.fullmatch(stem)
    name, axis = (parts["name"], parts["axis"]) if parts else (stem, "position")
    if own := unit_in(f"x{rest}"):
        rest = rest[: rest.rindex(own)]
    unit = rest.strip(_SEPARATORS + ")]")
    return name.strip(_SEPARATORS) or "curve", f"{axis} [{unit}]" if unit else axis, positions


def _shared_start(names: Sequence[str]) -> str:
    return "".join(
        same[0] for same in takewhile(lambda c: len({*c}) == 1, zip(*names, strict=False))
    )
