"""Guessing the role of every column that the user has not named."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.data.compound import IMAGINARY
from ridge_explorer.data.domain.bounds import bounded_names
from ridge_explorer.data.guessing.arrangement import Known, arrange, unnamed_blocks
from ridge_explorer.data.guessing.bookkeeping import set_aside
from ridge_explorer.data.guessing.categories import text_roles
from ridge_explorer.data.guessing.gradient_columns import Family, lone_inputs, values_confirm
from ridge_explorer.data.guessing.splitting import Partition
from ridge_explorer.data.names import Lookup, listing
from ridge_explorer.data.roles import Role, assign, having, select_columns, select_output
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError


@dataclass(frozen=True, eq=False)
class Guess:
    """`output` is the one asked for, or else the last, preferring one with gradients."""

    roles: dict[str, Role]
    warnings: tuple[str, ...]
    output: str | None


def guess_roles(
    table: Table,
    *,
    inputs: str | None = None,
    outputs: str | None = None,
    output: str | None = None,
    gradients: str | None = None,
    bounds: Table | None = None,
) -> Guess:
    """The options are lists of columns as `select_columns` takes them."""
    known = _stated(table, inputs, outputs, output, gradients)
    bounded = _bounded(table, bounds)
    # Text takes no part in telling numbers apart, nor in pairing them with gradients.
    levels = [name for name in dict.fromkeys([*known.inputs, *bounded]) if table[name].text]
    known = replace(known, inputs=[name for name in known.inputs if name not in levels])
    stated = {*known.inputs, *known.outputs, *known.gradients, *bounded} - {*levels}
    aside, warnings, texts = set_aside(table, stated)
    guess = _of_numbers(table, known, aside, warnings, bounds, bounded)
    if guess.output is None:
        return guess
    open_ones = [] if inputs else [name for name in texts if name not in levels]
    found, raised = text_roles(table, open_ones, guess.roles)
    roles = guess.roles | found | dict.fromkeys(levels, Role("input"))
    return Guess(roles, (*guess.warnings, *raised), guess.output)


def _of_numbers(
    table: Table,
    known: Known,
    aside: dict[str, Role],
    warnings: list[str],
    bounds: Table | None,
    bounded: Collection[str],
) -> Guess:
    roles = dict.fromkeys(table.names, Role("ignored")) | aside
    names = [name for name in table.names if name not in aside and name not in known.gradients]
    if not names and not known.gradients:
        raise InputError(f"None of the columns ({listing(table.names)}) holds inputs or outputs.")
    if alone := _alone(table, names, known):
        if not known.gradients:
            warnings.append("The names suggest gradients with no inputs or outputs. Is that right?")
        return Guess(roles | alone, tuple(warnings), None)
    if bounds is not None and not known.inputs:
        free = [name for name in names if name not in known.outputs]
        by_name = [name for name in free if name in bounded]
        known = replace(known, inputs=by_name if bounded_names(bounds) else free[: bounds.n_rows])
    split, families = arrange(table, names, known)
    roles |= _split_roles(table, split, known)
    if known.all_outputs and (
        others := [n for n in having(roles, "output") if n not in known.outputs]
    ):
        roles |= dict.fromkeys(others, Role("ignored"))
        if not known.closed:
            warnings.append(f"Ignored, as outputs that were not asked for: {listing(others)}.")
    warnings += split.warnings
    for family in families:
        roles = _pair(table, roles, family, known, warnings)
    return Guess(roles, tuple(warnings), _chosen(roles, known))


def _stated(
    table: Table, by: str | None, of: str | None, output: str | None, slopes: str | None
) -> Known:
    """The chosen output comes last."""
    inputs, gradients = ([] if o is None else select_columns(table, o) for o in (by, slopes))
    chosen = [] if output is None else [select_output(table, output)]
    outputs = [n for n in (select_columns(table, of) if of else ()) if n not in chosen] + chosen
    others = {*outputs, *gradients}
    if "*" in (by or ""):  # A glob may catch more than was meant.
        inputs = [name for name in inputs if name not in others]
    if twice := sorted(others.intersection(inputs) | {*outputs} & {*gradients}):
        raise InputError(f"A column can have only one role, and {listing(twice)} was given two.")
    for name in inputs + outputs + gradients:
        if np.isnan(table[name].values).all() and not (name in inputs and table[name].text):
            raise InputError(f"Column '{name}' holds no numbers.")
    return Known(inputs, outputs, gradients, closed=bool(inputs), all_outputs=bool(of))


def _bounded(table: Table, bounds: Table | None) -> set[str]:
    found = map(Lookup(table.names), (bounds and bounded_names(bounds)) or ())
    return {n for n in found if n and (table[n].text or not np.isnan(table[n].values).all())}


def _alone(table: Table, names: list[str], known: Known) -> dict[str, Role] | None:
    """The roles, if the table holds nothing but gradients."""
    if known.inputs or known.outputs or (known.gradients and len(names) > 1):
        return None
    columns = known.gradients or names
    inputs = lone_inputs(table, columns)
    if not known.gradients and (inputs is None or unnamed_blocks(table, names)):
        return None
    inputs = inputs or [f"x{k}" for k in range(1, len(columns) + 1)]
    return {name: Role("gradient", None, by) for name, by in zip(columns, inputs, strict=True)}


def _split_roles(table: Table, split: Partition, known: Known) -> dict[str, Role]:
    """A constant column is an output only if it was asked for or there is no other."""
    outputs = [
        name
        for name in split.outputs
        if name in known.outputs or np.nanmax(table[name].values) > np.nanmin(table[name].values)
    ]
    roles = dict.fromkeys(split.inputs, Role("input"))
    return roles | dict.fromkeys(outputs or split.outputs, Role("output"))


def _chosen(roles: dict[str, Role], known: Known) -> str | None:
    outputs, graded = having(roles, "output"), {role.output for role in roles.values()}
    real = [name for name in outputs if not name.startswith(IMAGINARY)]
    likeliest = known.outputs or [name for name in outputs if name in graded] or real or outputs
    return next(reversed(likeliest), None)


def _pair(
    table: Table, roles: dict[str, Role], family: Family, known: Known, warnings: list[str]
) -> dict[str, Role]:
    """The roles with this family's columns tied to an output and to the inputs."""
    inputs = known.inputs if known.closed else having(roles, "input")
    columns, by, outputs = family.columns, family.inputs or inputs, having(roles, "output")
    if len(columns) == len(by) and (
        output := _output_of(table, roles, family, by, known, warnings)
    ):
        return roles | {n: Role("gradient", output, x) for n, x in zip(columns, by, strict=True)}
    if known.gradients or (len(outputs) > 1 and len(columns) == len(inputs) * len(outputs)):
        warnings.append(
            f"{listing(columns)} were taken as a block of gradients per output, in order."
        )
        return roles | assign({name: roles[name] for name in inputs} | roles, columns, "gradient")
    warnings.append(
        f"{listing(columns)} look like gradients but do not fit {len(inputs)} inputs and "
        f"{len(outputs)} outputs, so they are ignored."
    )
    return roles


def _output_of(
    table: Table,
    roles: dict[str, Role],
    family: Family,
    inputs: list[str],
    known: Known,
    warnings: list[str],
) -> str | None:
    """The output that the family is named after, that the user chose, or whose values it fits."""
    outputs, graded = having(roles, "output"), {role.output for role in roles.values()}
    if family.output in outputs:
        return family.output
    if known.gradients and known.outputs:
        return known.outputs[0]
    candidates = [name for name in outputs if name not in graded]
    if len(candidates) < 2:
        return next(iter(candidates), None)
    for output in candidates[:20]:
        if values_confirm(table, inputs, output, family.columns):
            return output
    output = next((name for name in known.outputs if name in candidates), candidates[-1])
    warnings.append(f"Are {listing(family.columns)} the gradients of {output}? Nothing says so.")
    return output
