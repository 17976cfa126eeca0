"""Guessing the role of every column that the user has not named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.data.bounds import bounded_names
from ridge_explorer.data.gradient_columns import (
    Family,
    lone_inputs,
    named_families,
    numbered_families,
    values_confirm,
)
from ridge_explorer.data.names import Lookup, listing, loose
from ridge_explorer.data.roles import Role, assign, having, select_columns
from ridge_explorer.data.splitting import Split, block, split_columns
from ridge_explorer.data.table import Column, Table
from ridge_explorer.errors import InputError

_IDENTIFIER = re.compile(
    r"(run|case|sample|eval|evaluation|design|designpoint|dp|trial|job|sim|simulation|row|point"
    r"|iter|iteration|experiment|exp|test)?(id|no\.?|nr\.?|num|number|#)?|index|idx|unnamed:0"
)
_BOOKKEEPING = re.compile(
    r"status|converged|success|valid|feasible|exitcode|errorcode|seed|timestamp|date|interface"
    r"|(cpu|wall|run|elapsed)time|elapsed|notes?|comments?"
)


@dataclass(frozen=True, eq=False)
class Guess:
    """`output` is the one asked for, or else the last. It is None with gradients alone."""

    roles: dict[str, Role]
    doubts: tuple[str, ...]
    output: str | None


def guess_roles(
    table: Table,
    *,
    inputs: str | None = None,
    output: str | None = None,
    gradients: str | None = None,
    bounds: Table | None = None,
) -> Guess:
    """The options are lists of columns as `select_columns` takes them."""
    given_inputs, outputs, given_gradients = _given(table, inputs, output, gradients)
    bounded = _bounded(table, bounds)
    stated = {*given_inputs, *outputs, *given_gradients, *bounded}
    roles, doubts = _set_aside(table, stated)
    names = [name for name in table.names if name not in roles and name not in given_gradients]
    if not names and not given_gradients:
        raise InputError(f"None of the columns ({listing(table.names)}) holds inputs or outputs.")
    if not given_inputs and not outputs and (alone := _alone(table, names, given_gradients)):
        if not given_gradients:
            doubts.append("The names suggest gradients with no inputs or outputs. Is that right?")
        return Guess(
            {n: alone.get(n) or roles.get(n, Role("ignored")) for n in table.names},
            tuple(doubts),
            None,
        )

    known = given_inputs or [name for name in bounded if name in names and name not in outputs]
    if not known and bounds is not None and bounded_names(bounds) is None:
        known = [name for name in names if name not in outputs][: bounds.n_rows]
    if given_gradients:
        families = _given_families(names, given_gradients)
        split = _split(table, names, known, outputs, families, bool(given_inputs))
    else:
        split, families = _find_gradients(table, names, known, outputs, bool(given_inputs))
    roles |= dict.fromkeys(split.inputs, Role("input")) | dict.fromkeys(
        split.outputs, Role("output")
    )
    roles = {name: roles.get(name, Role("ignored")) for name in table.names}
    varying = [name for name in split.outputs if name in outputs or _varies(table[name])]
    if varying:
        roles |= dict.fromkeys(set(split.outputs) - set(varying), Role("ignored"))
    doubts += [split.doubt] if split.doubt else []
    chosen = next(reversed(outputs or having(roles, "output")), None)
    if given_gradients:
        roles = _assign_given(roles, families, given_inputs, chosen)
    else:
        for family in families:
            roles = _pair(table, roles, family, chosen, doubts)
    if not outputs:  # An output that has gradients is likelier to be the point of the study.
        graded = {role.output for role in roles.values()}
        chosen = next((n for n in reversed(having(roles, "output")) if n in graded), chosen)
    return Guess(roles, tuple(doubts), chosen)


def _given(table: Table, *options: str | None) -> list[list[str]]:
    given = [[] if cols is None else select_columns(table, cols) for cols in options]
    inputs, outputs, gradients = given
    if "*" in (options[0] or ""):  # A glob may catch more than was meant.
        inputs[:] = [name for name in inputs if name not in {*outputs, *gradients}]
    if len(outputs) > 1:
        raise InputError(f"Choose one output, not {listing(outputs)}.")
    if twice := [n for n in inputs + outputs if n in gradients] + [
        n for n in outputs if n in inputs
    ]:
        raise InputError(f"A column can have only one role, and {listing(twice)} was given two.")
    for name in inputs + outputs + gradients:
        if np.isnan(table[name].values).all():
            raise InputError(f"Column '{name}' holds no numbers.")
    return given


def _bounded(table: Table, bounds: Table | None) -> list[str]:
    found = map(Lookup(table.names), (bounds and bounded_names(bounds)) or ())
    return [name for name in found if name and table[name].text is None]


def _varies(column: Column) -> bool:
    return bool(np.nanmax(column.values) > np.nanmin(column.values))


def _set_aside(table: Table, stated: set[str]) -> tuple[dict[str, Role], list[str]]:
    """Identifiers, text, empty columns and bookkeeping."""
    roles, doubts = dict[str, Role](), []
    for k, column in enumerate(table.columns):
        if column.name in stated:
            continue
        leading = k == 0 or column.source != table.columns[k - 1].source
        if _identifies(column, leading) and (column.text is not None or len(table.columns) > 2):
            roles[column.name] = Role("ignored" if having(roles, "identifier") else "identifier")
        elif _BOOKKEEPING.fullmatch(loose(column.name)) or (
            np.isnan(column.values).all() and column.text is None
        ):
            roles[column.name] = Role("ignored")
        elif column.text is not None:
            roles[column.name] = Role("ignored")
            if len(set(column.text)) > 1:
                doubts.append(
                    f"'{column.name}' holds text and is ignored. To use it, code it as numbers."
                )
    return roles, doubts


def _identifies(column: Column, leading: bool) -> bool:
    if column.text is not None:
        return len(set(column.text)) == len(column.text)
    values = column.values[~np.isnan(column.values)]
    if len(values) < 2 or (values != np.round(values)).any() or np.abs(values).max() > 2**53:
        return False
    if column.named and _IDENTIFIER.fullmatch(loose(column.name)):
        return 2 * len(np.unique(values)) > len(values)
    steps = np.diff(values)
    counting = values[0] in (0, 1) and (steps > 0).all() and np.median(steps) == 1
    labels = (
        leading and not column.named and len(np.unique(values)) == len(values) == np.ptp(values) + 1
    )
    return bool((counting and (leading or len(values) > 9)) or (labels and len(values) > 9))


def _alone(table: Table, names: list[str], given: list[str]) -> dict[str, Role] | None:
    """The roles, if the table holds nothing but gradients."""
    if given and len(names) > 1:
        return None
    columns = given or names
    inputs = lone_inputs(table, columns)
    if not given and (inputs is None or _unnamed_blocks(table, names)):
        return None
    inputs = inputs or [f"x{k}" for k in range(1, len(columns) + 1)]
    return {name: Role("gradient", None, by) for name, by in zip(columns, inputs, strict=True)}


def _find_gradients(
    table: Table, names: list[str], known: list[str], outputs: list[str], closed: bool
) -> tuple[Split, list[Family]]:
    """Gradient columns by their names, or else by their values, and the split of the rest."""
    stated = {*known, *outputs}
    families = [f for f in named_families(names) if stated.isdisjoint(f.columns)]
    families = [f for f in families if f.certain or len(f.columns) > 1]
    taken = {name for family in families for name in family.columns}
    unclaimed = [name for name in names if name not in taken]
    families += [f for f in numbered_families(table, unclaimed) if stated.isdisjoint(f.columns)]
    for trial in families, [family for family in families if family.certain]:
        taken = {name for family in trial for name in family.columns}
        rest = [name for name in names if name not in taken]
        if trial and len(rest) > 1:
            split = _split(table, rest, known, outputs, trial, closed)
            if all(family.certain or _plausible(table, family, split) for family in trial):
                return split, trial
    found = _unnamed_blocks(table, names)
    if (
        found
        and {*outputs} <= {*found[0].outputs}
        and (not known or {*known} == {*found[0].inputs})
    ):
        return found
    return _split(table, names, known, outputs, [], closed), []


def _split(
    table: Table,
    names: list[str],
    known: list[str],
    outputs: list[str],
    families: Sequence[Family],
    closed: bool,
) -> Split:
    """`closed` means that no inputs may be added to the known ones."""
    if closed:
        return Split(known, [name for name in names if name not in set(known)])
    present = set(names)
    named = [name for family in families for name in family.inputs or () if name in present]
    outputs = outputs + [f.output for f in families if f.output in present and f.output]
    split = split_columns(table, names, {*known, *named} - set(outputs), outputs)
    sizes = {len(family.columns) for family in families if family.inputs is None}
    if len(sizes) == 1 and not known:
        size = sizes.pop()
        if len(split.inputs) in (size, size / max(len(split.outputs), 1)):
            return Split(split.inputs, split.outputs)
        first = [name for name in names if name not in outputs][:size]
        if len(first) == size < len(names) and all(family.certain for family in families):
            return Split(first, [name for name in names if name not in first], split.doubt)
    return split


def _plausible(table: Table, family: Family, split: Split) -> bool:
    """Names like d1 or dT could be anything, so they must fit the inputs too."""
    if len(family.columns) != len(split.inputs):
        return False
    if family.inputs is not None and len(family.columns) > 2:
        return True
    inputs = family.inputs or split.inputs
    return any(values_confirm(table, inputs, of, family.columns) for of in split.outputs[-10:])


def _unnamed_blocks(table: Table, names: list[str]) -> tuple[Split, list[Family]] | None:
    """Inputs, outputs, then a block of gradients per output, where the values bear that out."""
    for n_outputs in range(1, 11):
        for n_blocks in {n_outputs, 1}:
            n_inputs, spare = divmod(len(names) - n_outputs, n_blocks + 1)
            if spare or n_inputs < 1:
                continue
            inputs, outputs = names[:n_inputs], names[n_inputs : n_inputs + n_outputs]
            columns = names[n_inputs + n_outputs :]
            files = len({block(table[name]) for name in (inputs[0], outputs[0], columns[0])}) == 3
            whole = all(
                len({block(table[n]) for n in part}) == 1 for part in (inputs, outputs, columns)
            )
            if (files and whole and n_inputs > 2) or (
                (n_inputs > 1 or n_outputs == 1)
                and any(values_confirm(table, inputs, of, columns[:n_inputs]) for of in outputs)
            ):
                return Split(inputs, outputs), [Family(columns, None, None, False)]
    return None


def _given_families(names: list[str], columns: list[str]) -> list[Family]:
    """The user's gradient columns, grouped by their names if those say what they are."""
    given = set(columns)
    named = [f for f in named_families(names + columns) if given.issuperset(f.columns)]
    if sum(len(family.columns) for family in named) < len(columns):
        return [Family(columns, None, None, True)]
    return [replace(family, certain=True) for family in named]


def _assign_given(
    roles: dict[str, Role], families: list[Family], order: list[str], chosen: str | None
) -> dict[str, Role]:
    """Pair the user's gradient columns by their names, or else in the order of the inputs."""
    inputs, outputs = order or having(roles, "input"), having(roles, "output")
    columns = families[0].columns
    if families[0].inputs:
        return roles | {
            name: Role("gradient", family.output or chosen, by)
            for family in families
            for name, by in zip(family.columns, family.inputs or (), strict=True)
        }
    ordered = {name: roles[name] for name in inputs} | roles
    each = len(columns) == len(inputs) * len(outputs)
    return roles | assign(ordered, columns, "gradient", None if each else chosen)


def _pair(
    table: Table, roles: dict[str, Role], family: Family, chosen: str | None, doubts: list[str]
) -> dict[str, Role]:
    inputs, outputs = having(roles, "input"), having(roles, "output")
    columns, by = family.columns, family.inputs or inputs
    if len(columns) == len(by):
        graded = {role.output for role in roles.values()}
        open_outputs = [name for name in outputs if name not in graded]
        output = family.output if family.output in outputs else None
        if output is None and len(open_outputs) > 1:
            fits = (of for of in open_outputs[:20] if values_confirm(table, by, of, columns))
            output = next(fits, None)
            if output is None:
                output = chosen if chosen in open_outputs else open_outputs[0]
                doubts.append(f"Are {listing(columns)} the gradients of {output}? Nothing says so.")
        if output := output or next(iter(open_outputs), None):
            return roles | {
                n: Role("gradient", output, x) for n, x in zip(columns, by, strict=True)
            }
    elif len(columns) == len(inputs) * len(outputs):
        doubts.append(
            f"{listing(columns)} were taken as one block of gradients per output, in order."
        )
        return assign(roles, columns, "gradient")
    doubts.append(
        f"{listing(columns)} look like gradients but do not fit {len(inputs)} inputs and "
        f"{len(outputs)} outputs, so they are ignored."
    )
    return roles
