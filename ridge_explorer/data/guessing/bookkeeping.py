"""Recognising the columns that are neither inputs nor results: labels, text, copies, blanks."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import product

import numpy as np

from ridge_explorer.data.guessing.counters import counting
from ridge_explorer.data.names import listing, loose, shortened
from ridge_explorer.data.roles import Role, having
from ridge_explorer.data.table import Column, Table

_RECORD = re.compile(
    r"status|converged|success|passed|valid|feasible|exitcode|errorcode|seed|timestamp|date"
    r"|interface|(cpu|wall|run|elapsed)time|elapsed|notes?|comments?|remarks?"
)


def set_aside(
    table: Table, stated: Collection[str]
) -> tuple[dict[str, Role], list[str], list[str]]:
    """Roles for such columns, apart from those that the user has `stated`, and warnings.

    The last list names the text columns that may yet be inputs.
    """
    roles, empty, categories, labels = dict[str, Role](), [], [], list[Column]()
    copies, counters = _copies(table, stated), []
    for k, column in enumerate(table.columns):
        if column.name in stated:
            continue
        counts = counting(table, k)
        if counts == "label":
            roles[column.name] = Role("ignored" if having(roles, "identifier") else "identifier")
            labels.append(column)
        elif column.name in copies or _RECORD.fullmatch(loose(column.name)):
            roles[column.name] = Role("ignored")
        elif counts:
            roles[column.name] = Role("ignored")
            counters += [column.name] if counts == "perhaps" else []
        elif column.text is not None:
            roles[column.name] = Role("ignored")
            categories += [column.name] if len(set(column.text)) > 1 else []
        elif np.isnan(column.values).all():
            roles[column.name] = Role("ignored")
            empty.append(column.name)
    warnings = {
        f"Ignored as a counter: {listing(counters)}. Is it an input after all?": counters,
        f"There are no numbers in {listing(empty)}. Are results still to come?": empty,
    }
    raised = (warning for warning, columns in warnings.items() if columns)
    return roles, [*_sideways(table), *_mismatches(labels), *raised], categories


def _copies(table: Table, stated: Collection[str]) -> set[str]:
    """Columns that another file has too, as when a file of results repeats the inputs."""
    originals, copies = dict[str, Column](), set()
    for column in sorted(table.columns, key=lambda column: column.name not in stated):
        first = originals.setdefault(loose(column.name), column)
        elsewhere = first.source != column.source and column.text is None
        if elsewhere and np.array_equal(first.values, column.values, equal_nan=True):
            copies.add(column.name)
    return copies


def _sideways(table: Table) -> Iterator[str]:
    """Where a wide table's rows begin with words, as variables' names do, and not run numbers."""
    labels = table.columns[0].text
    wide = table.n_rows < len(table.columns) - 1
    if labels and wide and len({re.sub(r"\d+", "", label) for label in labels}) > 1:
        yield (
            f"The rows are called {listing(labels, 4)}, and are fewer than the columns. Each "
            "row must be a run: if these are variables, transpose the table."
        )


def _mismatches(labels: Sequence[Column]) -> Iterator[str]:
    """Where two files label their rows alike, but the joined rows' labels disagree."""
    for first, other in product(labels[:1], labels[1:]):
        if other.source == first.source or (theirs := other.cells()) == (ours := first.cells()):
            continue
        if loose(first.name) == loose(other.name) or set(ours) == set(theirs):
            row = next(k for k in range(len(ours)) if ours[k] != theirs[k])
            yield (
                f"Row {row + 1} is '{shortened(ours[row])}' in {first.source} but "
                f"'{shortened(theirs[row])}' in {other.source}. The files were joined row by row. "
                "Do they hold the same runs in the same order?"
            )
