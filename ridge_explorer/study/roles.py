"""From a table and what the user said of its columns to their roles, curves included."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ridge_explorer.data.curves import Curve, curve_roles, curves_in
from ridge_explorer.data.domain.bounds import bounded_names
from ridge_explorer.data.guessing import Guess, guess_roles
from ridge_explorer.data.guessing.curve_blocks import guess_beside, likely_curves, smooth_blocks
from ridge_explorer.data.names import Lookup, listing
from ridge_explorer.data.roles import Along, Role, select_columns, select_output
from ridge_explorer.data.summaries import parse_summary
from ridge_explorer.data.sweeps import Sweep, guess_sweep, sweep_of, widened
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError

type Columns = str | Sequence[str] | None


@dataclass(frozen=True)
class Stated:
    """Each of `curve` is a block of columns, or one column of a table that is long in `axis`."""

    inputs: Columns = None
    outputs: Columns = None
    output: str | None = None
    gradients: Columns = None
    curve: Columns | Sequence[Columns] = None
    axis: str | None = None


def with_roles(table: Table, stated: Stated, bounds: Table | None) -> tuple[Table, Guess]:
    """The table with a row for each run, and its roles.

    The guess's `output` may instead name a curve or a summary of one, as the user did.
    """
    stated = _by_name(stated, table)
    blocks = _blocks(stated.curve, table, bool(stated.axis))
    claimed = _claimed(table, stated, bounds)
    long = [block[0] for block in blocks if len(block) == 1]
    sweep: Sweep | None
    if stated.axis or long:
        sweep = sweep_of(table, stated.axis and select_output(table, stated.axis), long)
    else:
        sweep = guess_sweep(table, claimed) if not (blocks or stated.gradients) else None
        sweep = None if sweep and {*sweep.curves} & claimed else sweep
    curves: list[dict[str, Role]] = []
    if sweep:
        table, found = widened(table, sweep, {})
        curves = list(map(_roles_of, found))
    for block in (block for block in blocks if len(block) > 1):
        curves.append(curve_roles(table, block, [*table.names, *_names(curves)]))
    likely = likely_curves(table, claimed.union(*curves))
    known = {name: c for roles in (*curves, *likely) for name, c in curves_in(roles).items()}
    on_curve = stated.output if _is_on_curve(stated.output, table, known, curves) else None
    output = None if on_curve else stated.output

    def guess(narrow: Table, certain: str | None) -> Guess:
        outputs = _listed(stated.outputs, narrow)
        if outputs and (means := [name for name in narrow.names if name not in table.names]):
            outputs = ",".join([outputs, *(f"@{narrow.names.index(m) + 1}" for m in means)])
        return guess_roles(
            narrow,
            inputs=_listed(stated.inputs, narrow),
            outputs=outputs,
            output=output or (None if outputs else certain),
            gradients=_listed(stated.gradients, narrow),
            bounds=bounds,
        )

    found_roles = guess_beside(table, curves, likely, guess)
    taken = [
        name for name, role in found_roles.roles.items() if role.kind not in {"output", "ignored"}
    ]
    for block in smooth_blocks(table, claimed.union(taken)):
        table = table.remarking(
            f"{listing(block)} change gradually from one to the next. If they are one curve, give "
            "them that role."
        )
    return table, replace(found_roles, output=on_curve or found_roles.output)


def _by_name(stated: Stated, table: Table) -> Stated:
    """Positions such as @3 would mean other columns once the curves are set aside."""
    changes: dict = {
        name: select_columns(table, cols)
        for name in ("inputs", "outputs", "gradients")
        if isinstance(cols := getattr(stated, name), str) and "@" in cols
    }
    if stated.output and stated.output.startswith("@"):
        changes["output"] = select_output(table, stated.output)
    return replace(stated, **changes)


def _blocks(curve: Columns | Sequence[Columns], table: Table, long: bool) -> list[list[str]]:
    """A list of single columns is one block, unless the table is long."""
    items = [curve] if isinstance(curve, str) else list(curve or ())
    blocks = [select_columns(table, _listed(item, table) or "") for item in items]
    names = [name for block in blocks for name in block]
    if len(names) > len({*names}):
        raise InputError("A column can be part of only one curve.")
    if long:
        return [[name] for name in names]
    return [names] if len(names) == len(blocks) > 1 else blocks


def _claimed(table: Table, stated: Stated, bounds: Table | None) -> set[str]:
    """The columns that the user has given another role, which are never guessed to be curves."""
    find = Lookup(table.names)
    lists = (_listed(c, table) for c in (stated.inputs, stated.outputs, stated.gradients))
    names = [name for cols in lists if cols for name in select_columns(table, cols)]
    singles = map(find, [stated.output or "", *((bounds and bounded_names(bounds)) or ())])
    return {*names, *filter(None, singles)}


def _is_on_curve(
    output: str | None, table: Table, known: dict[str, Curve], stated: Sequence[dict[str, Role]]
) -> bool:
    if not output or (Lookup(table.names)(output) and not any(output in s for s in stated)):
        return False
    return bool(Lookup(known)(output) or parse_summary(output, known))


def _names(curves: Sequence[dict[str, Role]]) -> list[str]:
    return [name for roles in curves for name in curves_in(roles)]


def _roles_of(curve: Curve) -> dict[str, Role]:
    places = zip(curve.columns, curve.positions.tolist(), strict=True)
    return {name: Role("curve", along=Along(curve.name, curve.axis, x)) for name, x in places}


def _listed(columns: Columns, table: Table) -> str | None:
    """Columns in the command line's form. A name that holds a comma goes by its position."""
    if columns is None or isinstance(columns, str):
        return columns
    position = {name: f"@{k}" for k, name in enumerate(table.names, 1) if "," in name}
    return ",".join(position.get(name, str(name)) for name in columns)
