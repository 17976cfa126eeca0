"""A study's surrogate in the user's own units."""

from collections.abc import Mapping

import numpy as np

from ridge_explorer.data.names import Lookup
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.study.study import Study


def predict_table(study: Study, table: Table) -> tuple[Array, Indices]:
    """The prediction and its 90% interval for each row, shape (rows, 3); NaN for a row with a gap.

    Also the rows that are outside the bounds. Inputs are found by name, or by position in a table
    that has no header and nothing else.
    """
    analysis = study.analysis()
    model, domain = study.surrogate(), analysis.runs.domain
    headless = not any(column.named for column in table.columns)
    names, find = list(table.names), Lookup(table.names)
    if not headless or len(names) != len(domain.names):
        names = [find(name) or "" for name in domain.names]
    if "" in names:
        raise InputError(
            f"The table has no column for the input '{domain.names[names.index('')]}'."
        )
    physical = table.matrix(names)
    points, results = domain.normalise(physical), np.full((table.n_rows, 3), np.nan)
    usable = np.isfinite(points).all(axis=1)
    if len(known := points[usable]):
        results[usable] = np.column_stack([model.predict(known), *model.interval(known)])
    inside = (np.abs(points) <= 1.02 * domain.box[1]).all(axis=1)
    outside = np.isfinite(physical).all(axis=1) & ~inside
    return analysis.in_units(results), np.flatnonzero(outside)


def designs_for(
    study: Study, target: float, count: int, locked: Mapping[int, float] | None = None
) -> Array:
    """Normalised designs inside the bounds that the surrogate says give `target`, one per row."""
    from ridge_explorer.design.inverse import designs_for_target

    analysis = study.analysis()
    problem = (
        study.surrogate(),
        analysis.runs.domain,
        analysis.samples[0],
        analysis.modelled(target),
    )
    return designs_for_target(
        *problem, count, locked=locked, seed=analysis.seed, in_units=analysis.in_units
    )
