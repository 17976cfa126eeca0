"""A study brought up to date with a later version of the file that it was opened from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ridge_explorer.data.table import Column
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Indices
from ridge_explorer.study import edits
from ridge_explorer.study.batches import proposed_ids
from ridge_explorer.study.curve_edits import summarised
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.document import Document
from ridge_explorer.study.study import Study


def brought_up_to(
    mine: Study, newer: Study, edited: bool = True, was_pending: Sequence[Design] = ()
) -> Study:
    """`mine` with the runs of `newer`, its pending runs, and what was predicted for both.

    If `mine` was `edited`, it keeps its objectives, and its own proposals: those that are not among
    the file's earlier ones, `was_pending`. All else stays as it is. The result shares the models of
    `newer` that still apply. Raises `InputError` if it would lose a run.
    """
    for output in newer.outputs:
        newer.analysis(output)  # So that everyone who follows the file shares its fits.
    for curve in newer.curves:
        newer.curve(curve)
    names, former = newer.dataset.table.names, mine.dataset.former_names
    renamed = {name: former[name] for name in names if name in former}
    if renamed := {old: new for old, new in renamed.items() if new in renamed or new not in names}:
        newer = newer.apply(edits.rename_columns, renamed)
    ours, theirs = mine.document, newer.document
    if not _holds(theirs.dataset, ours.dataset):
        raise InputError("It lacks runs that this study has.")
    questions = theirs.questions | ours.questions if edited else theirs.questions
    proposed = theirs.proposed + _own_proposals(ours, theirs, was_pending) * edited
    document = replace(ours, questions=questions, proposed=proposed, tested=theirs.tested)
    if len(theirs.dataset.ids) == len(ours.dataset.ids):
        return mine.apply(lambda _: document)
    return newer.apply(lambda _: _with_runs_of(document, theirs.dataset))


def rows_in(dataset: Dataset, ids: Indices) -> Indices:
    """The table rows of those of these runs that `dataset` has, in the order given."""
    order = np.argsort(dataset.ids)
    return order[np.searchsorted(dataset.ids, ids[np.isin(ids, dataset.ids)], sorter=order)]


def _own_proposals(
    ours: Document, theirs: Document, was_pending: Sequence[Design]
) -> tuple[Design, ...]:
    """Those that the file has not run, under ids that it has not given out."""
    files = {(*run.inputs.values(),) for run in (*was_pending, *theirs.proposed)}
    own = tuple(run for run in ours.proposed if (*run.inputs.values(),) not in files)
    done = proposed_ids(replace(theirs, proposed=own), theirs.dataset.table)
    waiting = [run for run in own if run.id not in done]
    if all((run.id or 0) >= theirs.next_run_id for run in waiting):
        return tuple(waiting)
    return tuple(replace(run, id=k) for k, run in enumerate(waiting, theirs.next_run_id))


def _holds(longer: Dataset, shorter: Dataset) -> bool:
    """Results arrive in any order, so a run's row may have changed."""
    names = [name for name in longer.inputs + longer.outputs if name in shorter.table.names]
    rows = rows_in(longer, shorter.ids)
    return bool(names) and np.array_equal(
        longer.table.keys(names)[rows], shorter.table.keys(names), equal_nan=True
    )


def _with_runs_of(document: Document, newer: Dataset) -> Document:
    """Columns keep their places. One that the file lacks is blank in the new runs, unless it is
    computed from a curve.
    """
    ours = document.dataset
    old_rows = np.full(newer.table.n_rows, -1)
    old_rows[rows_in(newer, ours.ids)] = np.arange(ours.table.n_rows)

    def longer(column: Column) -> Column:
        if column.name in newer.table.names:
            theirs = newer.table[column.name]
            return replace(column, values=theirs.values, text=theirs.text, words=theirs.words)
        values, text = np.append(column.values, np.nan), column.text and (*column.text, "")
        return replace(column, values=values, text=text).take(old_rows)

    added = (column for column in newer.table.columns if column.name not in ours.table.names)
    table = replace(newer.table, columns=(*map(longer, ours.table.columns), *added))
    roles = newer.roles | ours.roles
    in_order = {name: roles[name] for name in table.names}
    longer_runs = {"table": table, "roles": in_order, "batches": newer.batches}
    return summarised(edits.set_dataset(document, **longer_runs))
