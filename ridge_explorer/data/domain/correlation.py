"""Correlation tables: square, with the inputs' names on both sides."""

from collections.abc import Sequence

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.names import Lookup, listing, loose
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError

Correlation = tuple[str, str, float]
"""Two inputs, and the correlation of their normal scores."""

_ROUNDING = 1e-6


def is_correlation(table: Table) -> bool:
    """Whether the rows are named as the columns are."""
    first, *others = table.columns
    rows = sorted(map(loose, first.text or ()))
    return len(rows) > 1 and rows == sorted(loose(column.name) for column in others)


def read_correlation(table: Table, inputs: Sequence[str]) -> tuple[Correlation, ...]:
    """The pairs that are not zero. Either half of the table may be left empty."""
    source = table.columns[0].source
    if not is_correlation(table):
        raise InputError(
            f"{source}: A correlation table is square, with the inputs' names in its header and "
            "the same names in its first column."
        )
    written, find = table.columns[0].cells(), Lookup(inputs)
    limits.at_most(len(written), limits.CORRELATED, "correlated inputs")
    if unknown := [name for name in written if not find(name)]:
        raise InputError(f"{source} has correlations for {listing(unknown)}, which is no input.")
    names, column = [str(find(name)) for name in written], Lookup(table.names[1:])
    given = table.matrix([column(name) or name for name in written])
    matrix = np.where(np.isnan(given), given.T, given)
    np.fill_diagonal(matrix, np.nan_to_num(matrix.diagonal(), nan=1.0))
    own = np.eye(len(names), dtype=bool)
    for wrong, cause in (
        (np.isnan(matrix), "is missing or not a number"),
        (np.abs(matrix - matrix.T) > _ROUNDING, "differs between the two halves of the table"),
        (own & (np.abs(matrix - 1) > _ROUNDING), "must be 1. Is this a covariance table?"),
        (~own & (np.abs(matrix) >= 1), "must be above -1 and below 1"),
    ):
        for j, k in np.argwhere(wrong)[:1]:
            cause = cause if cause.endswith("?") else f"{cause}."
            raise InputError(f"{source}: The correlation of {names[j]} with {names[k]} {cause}")
    if np.linalg.eigvalsh(matrix)[0] < _ROUNDING:
        raise InputError(
            f"{source}: No inputs can have all these correlations at once, as the table is not "
            "positive definite."
        )
    return tuple(
        (names[j], names[k], float(matrix[j, k])) for j, k in np.argwhere(np.triu(matrix, 1))
    )
