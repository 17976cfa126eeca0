"""Making, filling and emptying the data sources that figures are drawn from."""

import numpy as np
from bokeh.models import ColumnDataSource

from ridge_explorer.numerics.arrays import Array


def empty_source(*columns: str, name: str | None = None) -> ColumnDataSource:
    return ColumnDataSource({key: [] for key in columns}, name=name)


def clear(*sources: ColumnDataSource) -> None:
    for source in sources:
        source.data = {key: [] for key in source.data}


def write_rows(source: ColumnDataSource, rows: Array) -> None:
    """Fill `source` from an array whose columns are in the source's order, if they differ."""
    columns = dict(zip(source.data, np.reshape(rows, (-1, len(source.data))).T, strict=True))
    if not all(np.array_equal(source.data[key], column, True) for key, column in columns.items()):
        source.data = {key: column.copy() for key, column in columns.items()}
