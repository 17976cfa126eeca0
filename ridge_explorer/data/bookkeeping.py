"""Recognising the columns that are neither inputs nor results: labels, text and empty ones."""

import re
from collections.abc import Collection

import numpy as np

from ridge_explorer.data.names import listing, loose
from ridge_explorer.data.roles import Role, having
from ridge_explorer.data.table import Column, Table

_IDENTIFIER = re.compile(
    r"(run|case|sample|eval|evaluation|design|designpoint|dp|trial|job|sim|simulation|row|point"
    r"|iter|iteration|experiment|exp|test)?(id|no\.?|nr\.?|num|number|#)?|index|idx|unnamed:0"
)
_RECORD = re.compile(
    r"status|converged|success|passed|valid|feasible|exitcode|errorcode|seed|timestamp|date"
    r"|interface|(cpu|wall|run|elapsed)time|elapsed|notes?|comments?|remarks?"
)


def set_aside(table: Table, stated: Collection[str]) -> tuple[dict[str, Role], list[str]]:
    """Roles for such columns, apart from those that the user has `stated`, and doubts."""
    roles, empty, categories = dict[str, Role](), [], []
    for k, column in enumerate(table.columns):
        if column.name in stated:
            continue
        if _identifies(table, k):
            roles[column.name] = Role("ignored" if having(roles, "identifier") else "identifier")
        elif _RECORD.fullmatch(loose(column.name)):
            roles[column.name] = Role("ignored")
        elif column.text is not None:
            roles[column.name] = Role("ignored")
            categories += [column.name] if len(set(column.text)) > 1 else []
        elif np.isnan(column.values).all():
            roles[column.name] = Role("ignored")
            empty.append(column.name)
    doubts = {
        f"Text is ignored: {listing(categories)}. To use it, code it as numbers.": categories,
        f"There are no numbers in {listing(empty)}. Are results still to come?": empty,
    }
    return roles, [doubt for doubt, columns in doubts.items() if columns]


def _identifies(table: Table, position: int) -> bool:
    column = table.columns[position]
    if column.text is not None:
        return len(set(column.text)) == len(column.text)
    values = column.values[~np.isnan(column.values)]
    if len(table.columns) < 3 or len(values) < 2 or not _whole(values):
        return False
    distinct, many = len(np.unique(values)), len(values) > 9
    if column.named and _IDENTIFIER.fullmatch(loose(column.name)):
        return 2 * distinct > len(values)
    leading = position == 0 or column.source != table.columns[position - 1].source
    if leading and not column.named and distinct == len(values):
        headed = any(other.named for other in _same_file(table, column))
        if headed or (many and np.ptp(values) + 1 == distinct):
            return True  # Row labels, perhaps shuffled or filtered.
    steps = np.diff(values)
    counting = values[0] in (0, 1) and (steps > 0).all() and np.median(steps) == 1
    return bool(counting and (leading or many))


def _whole(values: np.ndarray) -> bool:
    return bool((values == np.round(values)).all() and np.abs(values).max() < 2**53)


def _same_file(table: Table, column: Column) -> list[Column]:
    return [other for other in table.columns if other.source == column.source]
