"""Bounds files: a row per input with its range or density."""

import math
import re
from collections.abc import Collection, Sequence
from typing import cast

from ridge_explorer.data.domain import Density, DensityKind
from ridge_explorer.data.names import Lookup, listing, loose
from ridge_explorer.data.table import Column, Table
from ridge_explorer.errors import InputError

_HEADINGS = {
    "name": "name|input|variable|parameter|param|var|factor",
    "density": "density|distribution|dist",
    "lower": "lower|min|minimum|lb|low|lowerbound|lowerlimit",
    "upper": "upper|max|maximum|ub|high|upperbound|upperlimit",
    "mean": "mean|mu",
    "sd": "sd|std|stdev|stddev|sigma|standarddeviation",
}
_EXTRA = re.compile(r"nominal|default|initial|baseline|value|step|id|index|units?|notes?|column1")
_MOST_HEADINGS = 20


def is_bounds(table: Table) -> bool:
    """Whether the headings are those of a bounds file and not of a table of runs."""
    fields = _fields(table)
    if not any(column.named for column in table.columns):
        return False
    others = [c for c in table.columns if c.text is None and c not in fields.values()]
    return _has_ranges(fields) and all(_EXTRA.fullmatch(loose(column.name)) for column in others)


def heads_bounds(names: Sequence[str]) -> bool:
    """Whether this is the header of a bounds file, as far as the names alone can tell."""
    filled = [name for name in names if name]
    if len(filled) > _MOST_HEADINGS:
        return False
    fields = {_field(name) for name in filled} - {None}
    return _has_ranges(fields) and ("lower" in fields or 2 * len(fields) > len(filled))


def bounded_names(table: Table) -> tuple[str, ...] | None:
    """The name in each row, or None if rows go by position."""
    column = _fields(table).get("name")
    return column.cells() if column and any(column.cells()) else None


def read_bounds(table: Table, inputs: Sequence[str]) -> dict[str, Density]:
    """The density of each input that has a row."""
    source, fields = table.columns[0].source, _fields(table)
    if not _has_ranges(fields):
        raise InputError(
            f"{source}: A bounds file needs columns lower and upper (or min and max), "
            f"but this has {listing(table.names)}."
        )
    units = {field: fields[field].unit for field in ("lower", "upper") if field in fields}
    if all(units.values()) and len(set(units.values())) > 1:
        raise InputError(
            f"{source}: lower is in {units['lower']} but upper is in {units['upper']}."
        )
    kinds = fields["density"].cells() if "density" in fields else ("",) * table.n_rows
    densities = {}
    for name, row in _rows(table, inputs, source).items():
        if (
            "lower" in fields
            and "upper" in fields
            and fields["lower"].values[row] == fields["upper"].values[row]
        ):
            continue  # A fixed input has no density.
        try:
            densities[name] = _density(kinds[row], fields, row)
        except InputError as error:
            raise InputError(f"{source}, row {row + 1} ({name}): {error}") from error
    return densities


def _has_ranges(fields: Collection[str | None]) -> bool:
    return {"lower", "upper"} <= set(fields) or {"mean", "sd"} <= set(fields)


def _field(heading: str) -> str | None:
    name = loose(heading)
    return next((field for field, form in _HEADINGS.items() if re.fullmatch(form, name)), None)


def _fields(table: Table) -> dict[str, Column]:
    fields = {field: c for c in reversed(table.columns) if (field := _field(c.name))}
    first = table.columns[0]
    if first.text is not None and first not in fields.values():
        fields.setdefault("name", first)
    if not any(column.named for column in table.columns):
        numeric = [column for column in table.columns if column.text is None]
        if len(numeric) == 2 and (numeric[0].values < numeric[1].values).all():
            fields |= {"lower": numeric[0], "upper": numeric[1]}
    return fields


def _rows(table: Table, inputs: Sequence[str], source: str) -> dict[str, int]:
    names = bounded_names(table)
    if names is None:
        if table.n_rows != len(inputs):
            raise InputError(
                f"{source} has {table.n_rows:,} rows and no name column, "
                f"but there are {len(inputs):,} inputs."
            )
        return {name: row for row, name in enumerate(inputs)}
    find, rows, spare = Lookup(inputs), dict[str, int](), []
    for row, written in enumerate(names):
        if (name := find(written)) is None:
            spare.append(written)
        elif rows.setdefault(name, row) != row:
            raise InputError(f"{source}: Rows {rows[name] + 1} and {row + 1} are both for {name}.")
    if spare and (unbounded := [name for name in inputs if name not in rows]):
        raise InputError(
            f"{source} has bounds for {listing(spare)}, which no input is called, "
            f"and none for {listing(unbounded)}. Rows are matched by name."
        )
    return {name: rows[name] for name in inputs if name in rows}


def _density(written: str, fields: dict[str, Column], row: int) -> Density:
    numbers = {field: float(column.values[row]) for field, column in fields.items()}
    given = {field: value for field, value in numbers.items() if not math.isnan(value)}
    implied = "normal" if "sd" in given and "lower" not in given else "uniform"
    kind = loose(written).replace("-", "").replace("gaussian", "normal") or implied
    if kind.endswith("normal"):
        if {"mean", "sd"} <= given.keys() and given.keys() & {"lower", "upper"}:
            raise InputError(
                f"A {kind} density cannot be cut off at lower or upper. Leave them empty, "
                "or use a uniform density."
            )
        return Density(cast(DensityKind, kind), mean=given.get("mean"), sd=given.get("sd"))
    return Density(cast(DensityKind, kind), given.get("lower"), given.get("upper"))
