"""Finding the inputs, the outputs and the gradient columns together, as each counts the other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ridge_explorer.data.guessing.derived import Derived, flags, ties
from ridge_explorer.data.guessing.evidence import block
from ridge_explorer.data.guessing.gradient_columns import (
    Family,
    named_families,
    numbered_families,
    values_confirm,
)
from ridge_explorer.data.guessing.splitting import Partition, split_columns
from ridge_explorer.data.names import listing
from ridge_explorer.data.table import Table


@dataclass(frozen=True)
class Known:
    """What the user has stated. `closed` means that there are no other inputs.

    `all_outputs` means the same for the outputs.
    """

    inputs: list[str]
    outputs: list[str]
    gradients: list[str]
    closed: bool
    all_outputs: bool = False


def arrange(table: Table, names: list[str], known: Known) -> tuple[Partition, list[Family]]:
    """Gradient columns by their names, or else by their values, and the split of the rest."""
    if known.gradients:
        families = _stated_families(names, known.gradients)
        return _split(table, names, known, families), families
    families = _suspects(table, names, {*known.inputs, *known.outputs})
    for trial in families, [family for family in families if family.certain]:
        rest = _unclaimed(names, trial)
        if trial and len(rest) > 1:
            split = _split(table, rest, known, trial)
            if all(family.certain or _plausible(table, family, split) for family in trial):
                return split, trial
    found = unnamed_blocks(table, names)
    if found and _respects(found[0], known):
        return found
    return _split(table, names, known, []), []


def _stated_families(names: list[str], columns: list[str]) -> list[Family]:
    """The user's gradient columns, grouped by their names if those say what they are."""
    stated = set(columns)
    named = [f for f in named_families(names + columns) if stated.issuperset(f.columns)]
    if sum(len(family.columns) for family in named) < len(columns):
        return [Family(columns, None, None, True)]
    return [replace(family, certain=True) for family in named]


def _suspects(table: Table, names: list[str], stated: set[str]) -> list[Family]:
    named = [f for f in named_families(names) if f.certain or len(f.columns) > 1]
    families = named + numbered_families(table, _unclaimed(names, named))
    return [family for family in families if stated.isdisjoint(family.columns)]


def _unclaimed(names: list[str], families: Sequence[Family]) -> list[str]:
    taken = {name for family in families for name in family.columns}
    return [name for name in names if name not in taken]


def _respects(split: Partition, known: Known) -> bool:
    same_inputs = not known.inputs or set(known.inputs) == set(split.inputs)
    return same_inputs and set(known.outputs) <= set(split.outputs)


def _split(table: Table, names: list[str], known: Known, families: Sequence[Family]) -> Partition:
    if known.closed:
        return Partition(known.inputs, [name for name in names if name not in known.inputs])
    present = set(names)
    named = [name for family in families for name in family.inputs or () if name in present]
    outputs = known.outputs + [f.output for f in families if f.output in present and f.output]
    inputs = {*known.inputs, *named} - set(outputs)
    # Gradients come one per input, so a tied input has to stay if there are any.
    found = [*flags(table, names), *(() if families else ties(table, names[:-1]))]
    derived = {d.name: d for d in found if d.name not in inputs and d.name not in outputs}
    rest = [name for name in names if name not in derived or derived[name].kind == "switch"]
    split = split_columns(table, rest, inputs, outputs)
    if not known.inputs:
        split = _fitting_gradients(split, rest, outputs, families)
    return _with_derived(split, names, [*derived.values()])


def _fitting_gradients(
    split: Partition, names: list[str], outputs: list[str], families: Sequence[Family]
) -> Partition:
    """Numbered gradient columns say how many inputs there are."""
    sizes = {len(family.columns) for family in families if family.inputs is None}
    if len(sizes) == 1:
        size = sizes.pop()
        if len(split.inputs) in (size, size / max(len(split.outputs), 1)):
            return Partition(split.inputs, split.outputs)
        first = [name for name in names if name not in outputs][:size]
        if len(first) == size < len(names) and all(family.certain for family in families):
            return Partition(first, [name for name in names if name not in first], split.warnings)
    return split


def _with_derived(split: Partition, names: list[str], derived: Sequence[Derived]) -> Partition:
    """A tied column among the outputs is one more. Other derived columns are pointed out."""
    outputs, inputs, warnings = set(split.outputs), set(split.inputs), list(split.warnings)
    place = {name: k for k, name in enumerate(names)}
    last_input = max(map(place.__getitem__, inputs), default=0)
    start = min((place[name] for name in outputs if place[name] > last_input), default=len(names))
    for column in derived:
        if column.kind == "tie" and (column.origin in outputs or place[column.name] > start):
            outputs.add(column.name)
        elif column.name not in outputs:
            warnings.append(column.warning)
    return Partition(split.inputs, [name for name in names if name in outputs], tuple(warnings))


def _plausible(table: Table, family: Family, split: Partition) -> bool:
    """Names like d1 or dT could be anything, so they must fit the inputs too."""
    if len(family.columns) != len(split.inputs):
        return False
    if family.inputs is not None and len(family.columns) > 2:
        return True
    inputs = family.inputs or split.inputs
    return any(values_confirm(table, inputs, of, family.columns) for of in split.outputs[-10:])


def unnamed_blocks(table: Table, names: list[str]) -> tuple[Partition, list[Family]] | None:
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
                warning = f"Only their values suggest that {listing(columns)} are gradients."
                warnings = (warning,) if table[columns[0]].named else ()
                return Partition(inputs, outputs, warnings), [Family(columns, None, None, False)]
    return None
