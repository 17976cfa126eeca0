"""All of a study's outputs side by side: which inputs matter to each, and the runs on many axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.colouring import colouring
from ridge_explorer.data.table import Column
from ridge_explorer.data.writing import text_like
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.progress import track
from ridge_explorer.sensitivity.result import share
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.dataset import Dataset

WAITING, NO_MODEL = "waiting", "no model"


@dataclass(frozen=True, eq=False)
class Overview:
    """`totals` (outputs, inputs) are total Sobol indices, and NaN in a row that has no model."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    totals: Array
    trusts: tuple[str, ...]

    def describe(self) -> str:
        count, waiting = len(self.outputs), self.trusts.count(WAITING)
        parts = [f"{count - waiting} of {count} outputs are ready."] * bool(waiting)
        trusted = np.isin(self.trusts, ["good", "rough"])
        if trusted.any():
            peaks = self.totals[trusted].max(axis=0)
            row, best = (
                np.flatnonzero(trusted)[self.totals[trusted, peaks.argmax()].argmax()],
                peaks.argmax(),
            )
            parts.append(
                f"The largest share is {share(peaks[best])}, of {self.inputs[best]} in "
                f"{self.outputs[row]}."
            )
            if trusted.all() and (idle := int(np.sum(peaks < 0.01))):
                verb = "stay" if idle > 1 else "stays"
                parts.append(f"{idle} of {len(peaks)} inputs {verb} under 1% for every output.")
        parts += ["Pale rows come from poor models, so take them only as hints."] * (
            "poor" in self.trusts
        )
        return " ".join(parts)


def overview(analyses: Sequence[Analysis | CurveAnalysis]) -> Iterator[Overview]:
    """A blank table, and then one more row at a time. Models that are ready come first."""
    inputs = tuple(analyses[0].dataset.inputs)
    names = tuple(a.name if isinstance(a, CurveAnalysis) else str(a.output) for a in analyses)
    found = Overview(
        inputs, names, np.full((len(names), len(inputs)), np.nan), (WAITING,) * len(names)
    )
    yield found
    for k in track(sorted(range(len(names)), key=lambda k: not analyses[k].fitted), "Fitting"):
        totals, trusts = found.totals.copy(), list(found.trusts)
        try:
            trusts[k], indices = _row(analyses[k])
            totals[k] = [indices.get(name, 0.0) for name in inputs]
        except InputError:
            trusts[k] = NO_MODEL
        yield (found := replace(found, totals=totals, trusts=tuple(trusts)))


def _row(analysis: Analysis | CurveAnalysis) -> tuple[str, dict[str, float]]:
    if isinstance(analysis, CurveAnalysis):
        along = analysis.sensitivity()
        totals = dict(zip(along.names, along.overall(along.total), strict=True))
        return analysis.surrogate().trust, totals
    trust, found = analysis.validation().trust, analysis.sensitivity()
    return trust, dict(zip(found.names, found.total, strict=True))


def on_parallel_axes(
    dataset: Dataset, names: Sequence[str], failed: float | None
) -> tuple[Indices, Array, list[tuple[str, str]]]:
    """The rows that are not left out, their columns from 0 to 1, and each column's two ends."""
    rows = np.delete(np.arange(dataset.table.n_rows), dataset.left_out_rows)
    heights, ends = np.full((len(rows), len(names)), np.nan), []
    for k, name in enumerate(names):
        shade = colouring(dataset.table[name], name, rows)
        present = np.abs(shade.values) <= limits.MAGNITUDE
        present &= (shade.values != failed) | (name not in dataset.outputs)
        values = shade.values[present]
        least, most = (values.min(), values.max()) if len(values) else (np.nan, np.nan)
        heights[present, k] = (values - least) / (most - least) if most > least else 0.5
        ends.append(_ends(least, most, shade.levels, dataset.table[name]))
    return rows, heights, ends


def _ends(least: float, most: float, levels: Sequence[str], column: Column) -> tuple[str, str]:
    if np.isnan(least):
        return "", ""
    if levels:
        return levels[int(least)], levels[int(most)]
    return text_like(float(least), column), text_like(float(most), column)
