"""What was predicted for runs before their results were known."""

from collections.abc import Sequence
from dataclasses import replace

from ridge_explorer import limits
from ridge_explorer.data.names import level_key
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.designs import predicted
from ridge_explorer.study.document import Document


def record_predictions(
    document: Document, before: Document, fitted: Sequence[Analysis]
) -> Document:
    """Keep what the models of `before` say of the runs that have been added since.

    What was predicted when a run was proposed stands, and they only add the outputs that it lacks.
    """
    data = document.dataset
    rows = range(before.dataset.table.n_rows, data.table.n_rows)[: limits.DESIGNS]
    inputs = (
        dict(zip(data.inputs, data.table.cells(data.inputs, row), strict=True)) for row in rows
    )
    designs = [
        Design(data.labels[row], values, id=int(data.ids[row]))
        for row, values in zip(rows, inputs, strict=True)
        if all(map(level_key, values.values()))
    ]
    record = {run.id: run for run in document.tested}
    for run in predicted(designs, fitted) if fitted else ():
        first = record.get(run.id, run)
        record[run.id] = replace(first, predictions=run.predictions | first.predictions)
    return replace(document, tested=tuple(record.values()))
