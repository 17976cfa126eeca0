"""Which text columns are inputs, such as a material."""

import re
from collections import Counter

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.names import level_key, listing, loose
from ridge_explorer.data.roles import Role, having
from ridge_explorer.data.table import Column, Table

_OUTCOME = re.compile(
    r"ok|pass(ed)?|fail(ed|ure)?|error|(un|not ?)?converged|diverged|success|done|complete(d)?"
    r"|crashed|timeout|(in)?valid|(in)?feasible"
)
_CLERICAL = re.compile(r"author|user|owner|engineer|host|node|campaign|batch|file(name)?|.*result")
_FEWEST_EACH, _LEAST_FILLED = 3, 0.9


def text_roles(
    table: Table, texts: list[str], roles: dict[str, Role]
) -> tuple[dict[str, Role], list[str]]:
    """A text column is an input if it has a few repeated levels and stands among the inputs."""
    possible = [name for name in texts if _is_category(table[name])]
    inputs = [name for name in possible if _among_inputs(table, name, roles)]
    warnings = [
        f"{name} is taken as an input, but its levels sort the runs by {output}. Is it a result?"
        for name in inputs
        for output in having(roles, "output")[:20]
        if _sorts(table[name], table[output]) and _beside(table, name, roles) != {"input"}
    ]
    if unsure := [name for name in possible if name not in inputs]:
        warnings.append(f"Ignored, as text among the results: {listing(unsure)}. Is it an input?")
    if others := [name for name in texts if name not in possible]:
        warnings.append(f"Ignored, as text that does not look like an input: {listing(others)}.")
    return dict.fromkeys(inputs, Role("input")), warnings


def _is_category(column: Column) -> bool:
    tally = Counter(map(level_key, column.cells()))
    filled = len(column.values) - tally.pop("", 0)
    few = 2 <= len(tally) <= min(limits.LEVELS, filled / _FEWEST_EACH)
    result = any(map(_OUTCOME.fullmatch, tally)) or _CLERICAL.fullmatch(loose(column.name))
    return few and filled >= _LEAST_FILLED * len(column.values) and not result


def _beside(table: Table, name: str, roles: dict[str, Role]) -> set[str]:
    """The roles of the nearest inputs or outputs on either side."""
    place = table.names.index(name)
    sides = table.names[:place][::-1], table.names[place + 1 :]
    kinds = (
        (roles[n].kind for n in side if roles[n].kind in {"input", "output"}) for side in sides
    )
    return {kind for side in kinds if (kind := next(side, None))}


def _among_inputs(table: Table, name: str, roles: dict[str, Role]) -> bool:
    return "input" in _beside(table, name, roles) or not having(roles, "input")


def _sorts(category: Column, output: Column) -> bool:
    """Whether each level has a range of the output to itself, as a flag computed from it would."""
    known = np.isfinite(output.values)
    cells = np.array([level_key(cell) for cell in category.cells()])[known]
    ordered = cells[np.argsort(output.values[known], kind="stable")]
    return bool(np.sum(ordered[1:] != ordered[:-1]) == len(set(cells)) - 1)
