"""Bounds files: a row per input with its range or density."""

import math
import re
from collections.abc import Collection, Sequence
from typing import Any, cast

from ridge_explorer.data.domain.density import PARAMETERS, Density, DensityKind
from ridge_explorer.data.names import Lookup, listing, loose, shortened
from ridge_explorer.data.table import Column, Table
from ridge_explorer.errors import InputError

_HEADINGS = {
    "name": "name|input|variable|parameter|param|var|factor",
    "density": "density|distribution|dist|type|kind",
    "lower": "lower|min|minimum|lb|low|lowerbound|lowerlimit",
    "upper": "upper|max|maximum|ub|high|upperbound|upperlimit",
    "mean": "mean|mu",
    "sd": "sd|std|stdev|stddev|sigma|standarddeviation",
    "mode": "mode|peak|mostlikely",
    "shape": "shape",
    "scale": "scale",
    "levels": "levels|categories|choices",
}
_EXTRA = re.compile(r"nominal|default|initial|baseline|value|step|id|index|units?|notes?|column1")
_MOST_HEADINGS = 20
_BLANK = re.compile(r"(?i)|[-+]?inf(inity)?|nan|none|n/?a|-")
_ENOUGH = {"lower", "upper"}, {"mean", "sd"}, {"density", "shape", "scale"}, {"density", "levels"}
_SPELLINGS = {
    "gaussian": "normal",
    "loggaussian": "lognormal",
    "truncatednormal": "normal",
    "truncatedlognormal": "lognormal",
    "int": "integer",
    "category": "categorical",
    "continuous": "uniform",
    "float": "uniform",
    "real": "uniform",
    "double": "uniform",
}


def is_bounds(table: Table) -> bool:
    """Whether the headings are those of a bounds file and not of a table of runs."""
    fields = bounds_columns(table)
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
    column = bounds_columns(table).get("name")
    return column.cells() if column and any(column.cells()) else None


def read_bounds(table: Table, inputs: Sequence[str]) -> dict[str, Density]:
    """The density of each input that has a row."""
    source, fields = table.columns[0].source, bounds_columns(table)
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
    return any(needed <= set(fields) for needed in _ENOUGH)


def _field(heading: str) -> str | None:
    name = loose(heading)
    return next((field for field, form in _HEADINGS.items() if re.fullmatch(form, name)), None)


def bounds_columns(table: Table) -> dict[str, Column]:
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


def split_levels(text: str) -> tuple[str, ...]:
    return tuple(level.strip() for level in text.split(";") if level.strip())


def _density(written: str, fields: dict[str, Column], row: int) -> Density:
    numbers = {field: float(column.values[row]) for field, column in fields.items()}
    given: dict[str, Any] = {f: value for f, value in numbers.items() if not math.isnan(value)}
    if levels := split_levels(fields["levels"].cells()[row] if "levels" in fields else ""):
        given["levels"] = levels
    implied = "normal" if "sd" in given and "lower" not in given else "uniform"
    spelled = loose(written).replace("-", "") or ("categorical" if levels else implied)
    kind = cast(DensityKind, _SPELLINGS.get(spelled, spelled))
    wanted = PARAMETERS.get(kind, ())
    for field in wanted if kind != "categorical" else ():
        column = None if field in given else fields.get(field)
        cell = column.words.get(row) or column.cells()[row] if column else ""
        if not _BLANK.fullmatch(cell):
            raise InputError(f"{field} must be a number, not '{shortened(cell)}'.")
    if kind == "weibull" and (given.get("lower") or "upper" in given):
        raise InputError("A weibull density cannot be cut off. Leave lower and upper empty.")
    return Density(kind, **{field: given[field] for field in wanted if field in given})
