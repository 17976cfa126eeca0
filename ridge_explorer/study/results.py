"""Edits that put a solver's results into a study, under the ids that the runs were given."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ridge_explorer.data.curves import numbered_blocks
from ridge_explorer.data.domain import Value
from ridge_explorer.data.names import level_key
from ridge_explorer.data.roles import Role
from ridge_explorer.data.table import Column, Table
from ridge_explorer.errors import InputError
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.outputs import Result
from ridge_explorer.models.tabulating import ERROR, RUN, error_heading, output_names, output_roles
from ridge_explorer.study import batches
from ridge_explorer.study.curve_edits import summarised, with_listed
from ridge_explorer.study.dataset import Batch, Dataset
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.document import Document
from ridge_explorer.study.edits import rename_columns, set_dataset

_SOURCE = "the solver"
_LISTED = re.compile(r"(?P<list>.+)_\d+|.+ at \w+=.+")
"""The columns of a solver's list, and of a built-in model's curve."""
_ENOUGH_RUNS = 5


def begun(title: str, inputs: Inputs, plan: Sequence[Design], first: Result) -> Document:
    """A study of one run, which awaits the rest of its plan."""
    given = {RUN: "", **first.inputs}
    roles = {RUN: Role("identifier")} | dict.fromkeys(inputs.names, Role("input"))
    table = Table(tuple(_column(n, [x], n != RUN and isinstance(x, str)) for n, x in given.items()))
    batch = Batch(_SOURCE, np.array([first.id]))
    dataset = Dataset(table, roles, inputs.bounds, (batch,), confirmed=table.names)
    waiting = tuple(run for run in plan if run.id != first.id)
    document = _widened(Document(title, dataset, proposed=waiting), [first])
    document = set_dataset(document, table=_rows(document.dataset, [first]))
    return batches.awaiting(_with_curves(numbered(document)))


def with_results(document: Document, results: Sequence[Result]) -> Document:
    """A run that is in the study already is passed over, so no result is ever added twice.

    The rows of a batch are kept in order of id, whatever order the runs finish in.
    """
    pending = {run.id: run.inputs for run in document.proposed}
    ids = np.array([run.id * (pending.get(run.id) == run.inputs) for run in results], dtype=np.intp)
    if not ids.all():
        data = document.dataset
        known = {design_key(design) for design in designs_in(data)}
        new = [k for k, run in enumerate(results) if ids[k] or design_key(run.inputs) not in known]
        results, ids = [results[k] for k in new], ids[new]
    if not results:
        return document
    document = _widened(document, results)
    document = batches.append_runs(document, _rows(document.dataset, results), ids, _SOURCE)
    return _with_curves(numbered(_in_order(document)))


def numbered(document: Document) -> Document:
    """If the column `Run` holds the runs' ids, fill in those that it lacks."""
    data = document.dataset
    if data.roles.get(RUN) != Role("identifier") or (old := data.table[RUN]).text:
        return document
    blank = np.isnan(old.values)
    if not blank.any() or (old.values != data.ids)[~blank].any():
        return document
    new = replace(old, values=data.ids.astype(float))
    columns = tuple(new if column is old else column for column in data.table.columns)
    return set_dataset(document, table=replace(data.table, columns=columns))


def designs_in(dataset: Dataset) -> list[dict[str, Value]]:
    """The inputs of each row."""
    names, table = dataset.inputs, dataset.table
    return [dict(zip(names, table.cells(names, row), strict=True)) for row in range(table.n_rows)]


def reasons_in(dataset: Dataset) -> Column | None:
    """The column that says why runs failed."""
    name = error_heading(dataset.outputs)
    return dataset.table[name] if dataset.roles.get(name) == Role("ignored") else None


def design_key(design: Mapping[str, Value]) -> tuple[str, ...]:
    """What two designs share if they are the same to fifteen digits."""
    return tuple(level_key(design[name]) for name in sorted(design))


def _column(name: str, cells: Sequence[Value], text: bool) -> Column:
    """A level that is written as a number keeps that value, as it does in a file."""

    def number(cell: Value) -> float:
        try:
            return value if np.isfinite(value := float(cell)) else np.nan
        except ValueError:
            return np.nan

    words = tuple(map(str, cells)) if text else None
    return Column(name, np.array(list(map(number, cells))), words, "", _SOURCE, True)


def _widened(document: Document, results: Sequence[Result]) -> Document:
    """With a blank column for each output that is new, and one for the reasons of failures."""
    names = output_names(results)
    if ERROR in names and (reasons := reasons_in(document.dataset)) and reasons.name == ERROR:
        document = rename_columns(document, {ERROR: error_heading(names)})
    data = document.dataset
    roles = output_roles(list(dict.fromkeys([*data.outputs, *names])), data.inputs)
    if any(run.error for run in results):
        roles[error_heading(roles)] = Role("ignored")
    if not (new := {name: role for name, role in roles.items() if name not in data.roles}):
        return document
    blank = [""] * data.table.n_rows
    columns = (_column(name, blank, role.kind == "ignored") for name, role in new.items())
    return set_dataset(
        document,
        table=replace(data.table, columns=(*data.table.columns, *columns)),
        roles=data.roles | new,
        confirmed=(*data.confirmed, *(name for name in new if not _LISTED.fullmatch(name))),
    )


def _rows(dataset: Dataset, results: Sequence[Result]) -> Table:
    """The results under the study's columns. `Run` is left for `numbered` to fill in."""
    reasons = error_heading(dataset.outputs)
    rows = [{**run.outputs, **run.inputs, reasons: run.error, RUN: ""} for run in results]
    columns = (
        _column(c.name, [row.get(c.name, "") for row in rows], c.text is not None)
        for c in dataset.table.columns
    )
    return Table(tuple(columns))


def _with_curves(document: Document) -> Document:
    """A long list becomes a curve once the runs show which of its places have numbers."""
    data = document.dataset
    known, confirmed = {*data.outputs}, {*data.confirmed}
    matches = filter(None, map(_LISTED.fullmatch, (n for n in data.outputs if n not in confirmed)))
    names = [m[0] for m in matches if not m["list"] or f"{m['list']}_0" in known]
    for block in numbered_blocks(names):
        present = np.isfinite(data.table.matrix(block))
        if present.all(axis=1).any() or present.any(axis=1).sum() >= _ENOUGH_RUNS:
            with suppress(InputError):  # Too few places have numbers.
                document = with_listed(document, block)
    return summarised(document)


def _in_order(document: Document) -> Document:
    data = document.dataset
    *earlier, last = data.batches
    start = data.table.n_rows - len(last.ids)
    rows = np.concatenate([np.arange(start), start + np.argsort(last.ids)])
    return set_dataset(
        document,
        table=replace(data.table, columns=tuple(c.take(rows) for c in data.table.columns)),
        batches=(*earlier, replace(last, ids=np.sort(last.ids))),
    )
