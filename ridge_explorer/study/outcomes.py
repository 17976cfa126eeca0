"""The results of added runs beside what was predicted for them beforehand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, rms
from ridge_explorer.study.document import Document
from ridge_explorer.study.history import results
from ridge_explorer.study.newer import rows_in


@dataclass(frozen=True, eq=False)
class Outcomes:
    """A run's table row, its batch counted from 1, and its `numbers` by output.

    Those are the actual value, the prediction and its two ends. Each is NaN if there is none.
    """

    rows: Indices
    batches: Indices
    numbers: dict[str, Array]

    def of_batch(self, batch: int | None) -> Outcomes:
        """None stands for all of them."""
        chosen = self.batches == (batch or self.batches)
        numbers = {output: found[chosen] for output, found in self.numbers.items()}
        return Outcomes(self.rows[chosen], self.batches[chosen], numbers)

    def describe(self, output: str) -> str:
        actual, predicted, lower, upper = self.numbers[output].T
        known, n_failed = np.isfinite(actual + predicted), int(np.isnan(actual).sum())
        failed = f" {n_failed:,} failed." if n_failed else ""
        if not known.any():
            return f"No run has both a prediction and a result of {output}.{failed}"
        # An exact model's interval has no width, and a file keeps only so many digits.
        slack = 1e-9 * np.abs(actual[known]).max()
        inside = np.sum((lower - slack <= actual) & (actual <= upper + slack))
        return (
            f"{inside:,} of {known.sum():,} added runs fell inside their 90% intervals, "
            f"with a typical miss of {rms((actual - predicted)[known]):.3g}.{failed}"
        )


def outcomes(document: Document, first: Sequence[str]) -> Outcomes:
    """Of the outputs in `first`, and then of any others that something was predicted for."""
    data = document.dataset
    said = {run.id or 0: run.predictions for run in document.tested if run.predictions}
    rows = np.setdiff1d(rows_in(data, np.array(list(said), dtype=np.intp)), data.left_out_rows)
    rows = rows.astype(np.intp)
    predictions = [said[run_id] for run_id in data.ids[rows].tolist()]
    numbers = {}
    for output in dict.fromkeys([*first, *(name for each in predictions for name in each)]):
        if output in data.outputs:
            ends = np.reshape([each.get(output, [np.nan] * 3) for each in predictions], (-1, 3))
            numbers[output] = np.column_stack([results(document, output)[rows], ends])
    batch_ends = np.cumsum([len(batch.ids) for batch in data.batches])
    return Outcomes(rows, 1 + np.searchsorted(batch_ends, rows, side="right"), numbers)
