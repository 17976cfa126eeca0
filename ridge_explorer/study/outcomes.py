"""New runs added to a study, beside what its surrogates predicted for them."""

from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer.data.names import listing
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.table import append, join
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.study.bench import Bench
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.sources import File


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Appended runs, and by output a row for each: actual, then predicted with its two ends."""

    dataset: Dataset
    rows: list[int]
    by_output: dict[str, Array]


def appended(bench: Bench, files: list[File]) -> Outcomes:
    """The data set with these runs added, and what was predicted for them before."""
    dataset, names = bench.study.dataset, bench.domain.names
    table = append(dataset.table, join([read_table(*file) for file in files]))
    rows = np.arange(dataset.table.n_rows, table.n_rows)
    if lacking := [
        n for n in (*names, bench.output) if not np.isfinite(table[n].values[rows]).any()
    ]:
        raise InputError(f"The new runs have no numbers for {listing(lacking)}, so none was added.")
    points = bench.domain.normalise(table.matrix(names, rows))
    usable = (np.abs(points) < 1e6).all(axis=1)
    by_output = {}
    for name in bench.responses if usable.any() else ():
        actual = table[name].values[rows[usable]]
        actual = np.where(actual == bench.study.settings.failed, np.nan, actual)
        by_output[name] = np.column_stack([actual, bench.predictions(points[usable], name)])
    return Outcomes(replace(dataset, table=table), rows[usable].tolist(), by_output)
