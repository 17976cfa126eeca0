"""A column as the colours of some runs."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.data.domain.inferred import levels_in
from ridge_explorer.data.table import Column
from ridge_explorer.limits import LEVELS, MAGNITUDE
from ridge_explorer.numerics.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class Colouring:
    """`values` are numbers, or positions in `levels`, and NaN where a run has none."""

    title: str
    values: Array
    levels: tuple[str, ...] = ()


def colouring(column: Column, title: str, rows: Indices) -> Colouring:
    """Text with more different cells than a categorical input may have goes by its row."""
    if not column.text:
        values = column.values[rows]
        return Colouring(title, np.where(np.abs(values) <= MAGNITUDE, values, np.nan))
    levels = levels_in(column, rows)
    if len(levels) > LEVELS:
        return Colouring("Row", (rows + 1).astype(float))
    if len(levels) < 2:
        return Colouring(title, np.array([0.0 if column.text[k] else np.nan for k in rows]), levels)
    domain = Domain((title,), (Density("categorical", levels=levels),))
    return Colouring(title, domain.read([column], rows)[:, 0], levels)
