"""From a table and the user's choices to normalised runs of one output."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.data.domain.inferred import levels_in, range_of
from ridge_explorer.data.gradient_check import GradientCheck, check_gradients
from ridge_explorer.data.names import level_key, listing, unique
from ridge_explorer.data.roles import Role, having
from ridge_explorer.data.table import Column, Table
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.numerics.splits import duplicate_groups

GradientUnits = Literal["auto", "physical", "normalised"]


@dataclass(frozen=True, eq=False)
class Runs:
    """The usable runs, in normalised inputs. `rows` are their positions in the table.

    With gradients alone, `points` and `values` are None. A run that lacks some of its gradient has
    a NaN row in `gradients`. `constant` names the inputs set aside, `unbounded` those whose range
    came from the data, and `without_gradient` those whose missing column rules out the rest.
    `labels` names every row of the table.
    """

    domain: Domain
    output: str | None
    label: str
    rows: Indices
    points: Array | None
    values: Array | None
    gradients: Array | None
    groups: Indices
    failed_rows: Indices
    check: GradientCheck | None
    constant: tuple[str, ...] = ()
    unbounded: tuple[str, ...] = ()
    without_gradient: tuple[str, ...] = ()
    labels: Sequence[str] = ()


def prepare_runs(
    table: Table,
    roles: Mapping[str, Role],
    bounds: Mapping[str, Density],
    output: str | None,
    *,
    failed: float | None = None,
    excluded: Collection[int] = (),
    log_output: bool = False,
    gradient_units: GradientUnits = "auto",
) -> Runs:
    """A run fails if an input or this output is missing, or if the output equals `failed`."""
    if gradient_units not in ("auto", "physical", "normalised"):
        raise InputError(f"Gradients are auto, physical or normalised, not '{gradient_units}'.")
    included = _included(table, excluded)
    inputs = having(roles, "input")
    if output is None and not inputs and having(roles, "gradient"):
        return _gradients_alone(table, roles, bounds, included, gradient_units)
    output = _checked_output(roles, output)
    rows = _usable_rows(table, bounds, inputs, output, included, failed)
    densities = {name: _density(table[name], bounds.get(name), rows, included) for name in inputs}
    varying = {name: density for name, density in densities.items() if density}
    if not varying:
        raise InputError(f"No input varies over the {len(rows):,} usable runs of '{output}'.")
    domain = Domain(tuple(varying), tuple(varying.values()))
    limits.at_most(domain.size, limits.INPUTS, "inputs and levels")
    x, values = domain.read((table[name] for name in varying), rows), table[output].values[rows]
    points = _normalised(domain, x, rows)
    columns = {
        r.input: name for name, r in roles.items() if r.kind == "gradient" and r.output == output
    }
    lacking = tuple(name for name in varying if name not in columns or varying[name].levels)
    gradients = check = None
    if not lacking:
        written = _gradient_rows(table.matrix([columns[name] for name in varying], rows))
        gradients, check = _read_gradients(
            written, points, values, domain.jacobian(x), gradient_units
        )
    if log_output:
        values, gradients = _logged(values, gradients, output, rows)
    failed_rows = np.setdiff1d(np.flatnonzero(included), rows)
    unit = table[output].unit
    return Runs(
        domain=domain,
        output=output,
        label=("ln " if log_output else "") + output + (f" [{unit}]" if unit else ""),
        rows=rows,
        points=points,
        values=values,
        gradients=gradients,
        groups=duplicate_groups(points),
        failed_rows=failed_rows,
        check=check,
        constant=tuple(name for name in inputs if name not in varying),
        unbounded=tuple(name for name in varying if name not in bounds),
        without_gradient=lacking if columns else (),
        labels=identifiers(table, roles),
    )


def identifiers(table: Table, roles: Mapping[str, Role]) -> list[str]:
    """A label per row of the table: its identifier, or else its number from 1."""
    names = having(roles, "identifier")
    cells = table[names[0]].cells() if names else ("",) * table.n_rows
    return [cell or str(row) for row, cell in enumerate(cells, 1)]


def _included(table: Table, excluded: Collection[int]) -> Mask:
    included = np.ones(table.n_rows, dtype=bool)
    for row in excluded:
        included[limits.whole_number(row + 1, 1, table.n_rows, "A row to leave out") - 1] = False
    if not included.any():
        raise InputError("Every run is left out.")
    return included


def _checked_output(roles: Mapping[str, Role], output: str | None) -> str:
    inputs, outputs = having(roles, "input"), having(roles, "output")
    if not inputs:
        raise InputError("No column is an input. Mark at least one.")
    limits.at_most(len(inputs), limits.INPUTS, "inputs")
    if not outputs:
        raise InputError("No column is an output. Mark at least one.")
    if output is None:
        return outputs[-1]
    if output not in outputs:
        raise InputError(f"'{output}' is not an output. The outputs are {listing(outputs)}.")
    return output


def _present(values: Array) -> Mask:
    """Solvers write numbers like 1e308 for "no value"."""
    return np.abs(values) <= limits.MAGNITUDE


def _usable_rows(
    table: Table,
    bounds: Mapping[str, Density],
    inputs: list[str],
    output: str,
    included: Mask,
    failed: float | None,
) -> Indices:
    usable = included.copy()
    for name in (*inputs, output):
        column = table[name]
        levels = name != output and column.text and is_categorical(column, bounds.get(name))
        present = np.array(column.text) != "" if levels else _present(column.values)
        if not present[included].any():
            raise InputError(
                f"Column '{name}' holds no numbers up to {limits.MAGNITUDE:g} in size."
            )
        usable &= present
    if failed is not None:
        usable &= table[output].values != failed
    if usable.sum() < 2:
        raise InputError(
            f"At least 2 runs need every input and a value of '{output}', "
            f"and {usable.sum()} of {len(usable):,} do."
        )
    return np.flatnonzero(usable)


def is_categorical(column: Column, stated: Density | None) -> bool:
    return bool(stated.levels if stated else column.text)


def _density(
    column: Column, stated: Density | None, rows: Indices, included: Mask
) -> Density | None:
    """An input's density, or None if it is the same in all the usable `rows`.

    A stated level that no usable run has is left out, since no model can know anything of it.
    """
    if not is_categorical(column, stated):
        present = column.values[included & _present(column.values)]
        return stated or range_of(present) if np.ptp(column.values[rows]) else None
    levels = levels_in(column, rows)
    if len(levels) > limits.LEVELS:
        raise InputError(
            f"'{column.name}' has {len(levels):,} different values, and a categorical input may "
            f"have {limits.LEVELS}. Is it an identifier?"
        )
    if stated:
        known, seen = {*map(level_key, stated.levels)}, {*map(level_key, levels)}
        if unknown := [level for level in levels if level_key(level) not in known]:
            raise InputError(
                f"{column.name} is '{unknown[0]}' in some runs, but its levels are "
                f"{listing(stated.levels)}. Add that level, or leave those runs out."
            )
        levels = tuple(level for level in stated.levels if level_key(level) in seen)
    return Density("categorical", levels=levels) if len(levels) > 1 else None


def _normalised(domain: Domain, x: Array, rows: Indices) -> Array:
    points = np.ascontiguousarray(domain.normalise(x))
    if not (present := _present(points)).all():
        run, k = np.argwhere(~present[:, domain.firsts])[0]
        raise InputError(
            f"Row {rows[run] + 1} has {domain.names[k]} = {x[run, k]:g}, which its "
            f"{domain.densities[k].kind} density rules out. Leave it out or change the density."
        )
    return points


def _gradient_rows(gradients: Array) -> Array:
    gradients = np.ascontiguousarray(gradients)
    gradients[~_present(gradients).all(axis=1)] = np.nan
    return gradients


def _read_gradients(
    written: Array, points: Array, values: Array, jacobian: Array, units: GradientUnits
) -> tuple[Array | None, GradientCheck | None]:
    if np.isnan(written[:, 0]).all():
        return None, None
    check = check_gradients(points, values, written, jacobian)
    reading = check.units if units == "auto" else units
    if reading == "physical":
        written *= jacobian
    return (None if reading == "inconsistent" else written), check


def _logged(
    values: Array, gradients: Array | None, output: str, rows: Indices
) -> tuple[Array, Array | None]:
    if (values <= 0).any():
        run = np.argmax(values <= 0)
        raise InputError(f"'{output}' cannot be logged: row {rows[run] + 1} holds {values[run]:g}.")
    with np.errstate(over="ignore"):
        return np.log(values), None if gradients is None else _gradient_rows(
            gradients / values[:, None]
        )


def _gradients_alone(
    table: Table,
    roles: Mapping[str, Role],
    bounds: Mapping[str, Density],
    included: Mask,
    units: GradientUnits,
) -> Runs:
    """Without points, gradients are taken as they are unless bounds say how to scale them."""
    columns = having(roles, "gradient")
    limits.at_most(len(columns), limits.INPUTS, "inputs")
    names = tuple(unique(roles[name].input or name for name in columns))
    domain = Domain(names, tuple(bounds.get(name, Density("uniform", -1, 1)) for name in names))
    if domain.categorical.any():
        raise InputError("There is no gradient by a categorical input.")
    written = _gradient_rows(table.matrix(columns))
    whole = ~np.isnan(written[:, 0])
    rows, failed_rows = np.flatnonzero(included & whole), np.flatnonzero(included & ~whole)
    if not len(rows):
        raise InputError("No run has a number in every gradient column.")
    gradients = written[rows]
    if units != "normalised":
        if domain.logarithmic.any():
            raise InputError("Physical gradients by a logarithmic input need the input's values.")
        gradients *= domain.jacobian(np.ones(len(names)))
    return Runs(
        domain=domain,
        output=None,
        label="output",
        rows=rows,
        points=None,
        values=None,
        gradients=gradients,
        groups=np.arange(len(rows)),
        failed_rows=failed_rows,
        check=None,
        labels=identifiers(table, roles),
    )
