"""What each column is for, and the ways users pick columns and rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, get_args

from ridge_explorer.data.names import Lookup, listing, loose, shortened
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError

RoleKind = Literal["input", "output", "curve", "gradient", "identifier", "ignored"]
Statistic = Literal["max", "min", "mean", "value"]
ROLE_KINDS: tuple[RoleKind, ...] = get_args(RoleKind)
_SPAN = re.compile(r"\s*(\d{1,12})\s*(?:[:-]\s*@?(\d{1,12})\s*)?")


@dataclass(frozen=True)
class Along:
    """Where on a curve a column is. With a `statistic`, the column is computed from the curve."""

    curve: str
    axis: str
    position: float
    statistic: Statistic | None = None


@dataclass(frozen=True)
class Role:
    """A gradient column is the derivative of `output` by `input`.

    With gradients alone, `output` is None and `input` names no column. `along` ties a curve's
    column, or an output that summarises it, to that curve.
    """

    kind: RoleKind
    output: str | None = None
    input: str | None = None
    along: Along | None = None

    def __post_init__(self) -> None:
        if self.kind not in ROLE_KINDS:
            raise InputError(f"A role must be one of {', '.join(ROLE_KINDS)}, not '{self.kind}'.")


def having(roles: Mapping[str, Role], kind: RoleKind) -> list[str]:
    """The columns of one kind, in order."""
    return [name for name, role in roles.items() if role.kind == kind]


def assign(
    roles: Mapping[str, Role], names: Sequence[str], kind: RoleKind, output: str | None = None
) -> dict[str, Role]:
    """New roles in which these columns are of this kind.

    Gradient columns pair with the inputs in order. With no `output`, they hold one block for
    each output.
    """
    if unknown := [name for name in names if name not in roles]:
        raise InputError(f"There is no column {listing(unknown)}.")
    changed = {**roles, **dict.fromkeys(names, Role(kind))}
    if kind != "gradient" or not names:
        return changed
    inputs, outputs = having(changed, "input"), having(changed, "output")
    if not inputs and not outputs:
        alone = having(changed, "gradient")
        return changed | {name: Role(kind, None, f"x{k}") for k, name in enumerate(alone, 1)}
    if output is not None and output not in outputs:
        raise InputError(f"'{output}' is not an output, so it cannot have gradients.")
    outputs = outputs if output is None else [output]
    pairs = [Role(kind, of, by) for of in outputs for by in inputs]
    if len(pairs) != len(names):
        raise InputError(
            f"{len(names)} gradient columns do not fit {len(inputs)} inputs: each output "
            f"({listing(outputs) or 'there is none'}) needs one per input."
        )
    taken = set(pairs)
    freed = {name: Role("ignored") for name, role in changed.items() if role in taken}
    return changed | freed | dict(zip(names, pairs, strict=True))


def describe_roles(roles: Mapping[str, Role]) -> str:
    """A line for each kind of column."""
    labels = {
        "input": "Inputs",
        "output": "Outputs",
        "identifier": "Identifier",
        "ignored": "Ignored",
    }
    groups: dict[str, list[str]] = {}
    for name, role in sorted(roles.items(), key=lambda item: ROLE_KINDS.index(item[1].kind)):
        of = f" of {role.output}" if role.output else ""
        other = f"Gradients{of}"
        if role.kind == "curve" and role.along:
            other = f"Curve {role.along.curve} along {role.along.axis}"
        groups.setdefault(labels.get(role.kind, other), []).append(name)
    return "\n".join(f"{label}: {listing(names)}" for label, names in groups.items())


def select_columns(table: Table, cols: str) -> list[str]:
    """The columns in a comma-separated list of names, globs, positions (@3) and ranges (@2:19)."""
    names, find = table.names, Lookup(table.names)
    items = [cols] if cols in names else list(_items(cols, find, names))
    if not items:
        raise InputError("The list of columns is empty.")
    chosen: list[str] = []
    for item in items:
        if item.startswith("@") and item not in names:
            chosen += [names[k] for k in _span(item[1:], len(names), "column")]
        elif item in names:
            chosen.append(item)
        elif not re.search(r"[*?]", item) and (name := find(item)):
            chosen.append(name)
        elif matches := [name for name in names if fnmatchcase(name, item)]:
            chosen += matches
        else:
            raise InputError(f"There is no column '{shortened(item)}'. {_advice(item, names)}")
    return list(dict.fromkeys(chosen))


def select_output(table: Table, col: str) -> str:
    chosen = select_columns(table, col)
    if len(chosen) > 1:
        raise InputError(f"Choose one output, not {listing(chosen)}.")
    return chosen[0]


def parse_rows(rows: str, labels: Sequence[str], names_first: bool = False) -> tuple[int, ...]:
    """Positions from 0 of the runs in a list like "15:16,40,B-7".

    Numbers are rows, counted from 1, unless names come first and a run has that number as its name.
    """
    named = {label: range(k, k + 1) for k, label in enumerate(labels)}

    def span(item: str) -> range:
        if item in named and (names_first or not _SPAN.fullmatch(item)):
            return named[item]
        if not _SPAN.fullmatch(item):
            raise InputError(
                f"'{shortened(item)}' is no run's name, row number or range like 2:19."
            )
        return _span(item, len(labels), "row")

    spans = {span(item.strip()) for item in rows.split(",") if item.strip()}
    return tuple(sorted(set().union(*spans)))


def _items(cols: str, find: Lookup, names: Sequence[str]) -> Iterator[str]:
    """The list cut at its commas, except inside a name whose parts are not all names too."""
    parts, longest = cols.split(","), 1 + max(name.count(",") for name in names)
    while parts:
        counts = range(min(longest, len(parts)), 1, -1)
        whole = (k for k in counts if find(",".join(parts[:k])) and not all(map(find, parts[:k])))
        count = next(whole, 1)
        if item := ",".join(parts[:count]).strip():
            yield item
        del parts[:count]


def _advice(item: str, names: Sequence[str]) -> str:
    if re.fullmatch(r"\d+([:-]\d+)?", item):
        return f"For positions, write @{item}."
    for position, name in enumerate(names, 1):
        if loose(item.strip("\"'")) in map(loose, name.split(",")) and "," in name:
            return f"For the column {shortened(name)}, write its whole name or @{position}."
    return f"The columns are {listing(names, 30)}."


def _span(item: str, count: int, what: str) -> range:
    match = _SPAN.fullmatch(item)
    if not match:
        raise InputError(f"'{shortened(item)}' is not a {what} number or a range such as 2:19.")
    first, last = int(match[1]), int(match[2] or match[1])
    if not 1 <= first <= last <= count:
        raise InputError(
            f"There is no {what} {item.strip()}: {what}s run upwards from 1 to {count:,}."
        )
    return range(first - 1, last)
