"""Recognising the columns that name or count the runs."""

import re
from typing import Literal

import numpy as np

from ridge_explorer.data.names import loose
from ridge_explorer.data.table import Column, Table
from ridge_explorer.numerics.arrays import Array

Counting = Literal["label", "repeat", "perhaps"]

_NUMBER = r"(id|no\.?|nr\.?|num|number|#|index|idx)"
_LABEL = re.compile(
    r"(run|case|sample|eval|evaluation|design|designpoint|dp|trial|job|sim|simulation|row|point"
    rf"|iter|iteration|experiment|exp|test|reali[sz]ation|member)?{_NUMBER}?|unnamed:0"
)
_REPEAT = re.compile(
    rf"(run|rep|repl|replicate|replication|replica|repeat|repetition|reali[sz]ation){_NUMBER}?"
)


def counting(table: Table, position: int) -> Counting | None:
    """What a column counts, if anything.

    A "label" tells the rows apart. A "repeat" numbers the repeats of a point, or runs that take
    several rows each. "perhaps" is a column that could be a counter or a whole-numbered input.
    """
    column = table.columns[position]
    if column.text is not None:
        return "label" if len(set(column.text)) == len(column.text) else None
    values = column.values[~np.isnan(column.values)]
    if len(table.columns) < 3 or len(values) < 2 or not _whole(values):
        return None
    name, distinct = loose(column.name).strip("[]"), len(np.unique(values))
    if column.named and _LABEL.fullmatch(name) and 2 * distinct > len(values):
        return "label"
    if column.named and _REPEAT.fullmatch(name):
        return "repeat"
    if _labels_rows(table, position, values):
        return "label"
    if distinct > 1 and column.named and _LABEL.fullmatch(name):
        return "perhaps"
    return "perhaps" if _shuffled(table, column) or _numbers_groups(table, column) else None


def _labels_rows(table: Table, position: int, values: Array) -> bool:
    """Whether the values count upwards, or are nameless row labels that may have been shuffled."""
    column, many = table.columns[position], len(values) > 9
    leading = position == 0 or column.source != table.columns[position - 1].source
    if leading and not column.named and len(np.unique(values)) == len(values):
        headed = any(other.named for other in table.columns if other.source == column.source)
        if headed or (many and np.ptp(values) + 1 == len(values)):
            return True
    steps = np.diff(values)
    upwards = values[0] in (0, 1) and (steps > 0).all() and np.median(steps) == 1
    return bool(upwards and (leading or many))


def _shuffled(table: Table, column: Column) -> bool:
    """Whether it alone holds 1, 2, 3, … in some order. A Latin hypercube's columns all may."""

    def is_permutation(values: Array) -> bool:
        in_range = values.min() in (0, 1) and np.ptp(values) + 1 == len(values)
        return bool(in_range and len(np.unique(values)) == len(values))

    others = (c for c in table.columns if c is not column and c.source == column.source)
    return (
        table.n_rows > 9
        and is_permutation(column.values)
        and not any(is_permutation(other.values) for other in others)
    )


def _numbers_groups(table: Table, column: Column) -> bool:
    """Whether it goes 1, 1, 2, 2, …, and several other columns change exactly when it does."""
    steps = np.diff(column.values)
    if column.values[0] not in (0, 1) or set(np.unique(steps)) != {0, 1} or steps.sum() < 5:
        return False
    in_step = (np.array_equal(np.diff(c.values) != 0, steps == 1) for c in table.columns)
    return sum(in_step) > 2


def _whole(values: Array) -> bool:
    return bool((values == np.round(values)).all() and np.abs(values).max() < 2**53)
