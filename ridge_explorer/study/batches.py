"""Further runs under those of a study, matched by name and refused whole if anything is amiss."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ridge_explorer.data.names import Lookup, listing, loose, row_listing, unit_in
from ridge_explorer.data.table import Column, Table, cell_key
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Mask
from ridge_explorer.study.dataset import Batch, Dataset
from ridge_explorer.study.document import Document
from ridge_explorer.study.edits import set_dataset

_OUR_OWN = re.compile(r".* (predicted|lower|upper)|design|extrapolates|warning")
_AS_PROPOSED = 1e-3


def add_runs(document: Document, runs: Table) -> Document:
    """A run that was proposed takes the id that it was proposed under."""
    dataset = document.dataset
    more = _aligned(runs, dataset.table, dataset.former_names)
    _check_complete(dataset, matched(runs, dataset.table, dataset.former_names))
    _check_new(more, dataset.table, dataset.inputs + dataset.outputs)
    ids, points = np.zeros(more.n_rows, dtype=np.intp), more.keys(dataset.inputs)
    waiting, slack = [], [_AS_PROPOSED * (not more[name].text) for name in dataset.inputs]
    for run in document.proposed:
        wanted = np.array([cell_key(run.inputs.get(name, np.nan)) for name in dataset.inputs])
        same = (np.abs(points - wanted) <= slack * np.abs(wanted)).all(axis=1) & (ids == 0)
        if same.any():
            ids[same.argmax()] = run.id or 0
        else:
            waiting.append(run)
    ids[ids == 0] = document.next_run_id + np.arange(np.sum(ids == 0))
    batches = *dataset.batches, Batch(runs.columns[0].source, ids)
    longer = set_dataset(document, table=_under(dataset.table, more), batches=batches)
    return replace(longer, proposed=tuple(waiting), tested=())


def unused_columns(dataset: Dataset, runs: Table) -> str:
    """A sentence on the columns that `add_runs` leaves behind, or nothing if there are none."""
    used = {column.name for column in matched(runs, dataset.table, dataset.former_names).values()}
    spare = [name for name in runs.names if name not in used and not _OUR_OWN.fullmatch(name)]
    return f"The study has no column {listing(spare)}, so that was not added." if spare else ""


def addition(dataset: Dataset, runs: Table) -> str:
    """What to tell the user once `runs` have been added to `dataset`."""
    added = f"{runs.n_rows:,} run{'s were' if runs.n_rows > 1 else ' was'} added"
    total = dataset.table.n_rows + runs.n_rows
    return f"{added}, which makes {total:,}. {unused_columns(dataset, runs)}".strip()


def runs_beyond(dataset: Dataset, upload: Dataset) -> Table | None:
    """The new rows, if `upload` is the file that the study began with and has grown since."""
    first, table, names = dataset.batches[0], upload.table, dataset.inputs + dataset.outputs
    found = matched(table, dataset.table, dataset.former_names)
    if upload.batches[0].source != first.source or len(found) < len(table.names):
        return None
    if not names or not found.keys() >= {*names}:
        return None
    ours, theirs = dataset.table.keys(names), table.keys([found[n].name for n in names])
    new = ~_among(theirs, ours)
    if not new.any() or not _among(ours[: len(first.ids)], theirs).all():
        return None
    return Table(tuple(column.take(np.flatnonzero(new)) for column in table.columns))


def stacked(tables: Sequence[Table]) -> list[Table]:
    """The tables, with those that have the same named columns put under one another."""
    stacks: dict[object, Table] = {}
    for position, table in enumerate(tables):
        named = any(column.named for column in table.columns)
        key = tuple(sorted(map(loose, table.names))) if named else position
        if top := stacks.get(key):
            table = _aligned(table, top, {})
            _check_new(table, top, [c.name for c in top.columns if c.text is None])
            table = _under(top, table)
        stacks[key] = table
    return list(stacks.values())


def matched(more: Table, table: Table, former_names: Mapping[str, str]) -> dict[str, Column]:
    """The columns of `more`, by the names that they have, or used to have, in `table`."""
    find, find_former, found = Lookup(table.names), Lookup(former_names), dict[str, Column]()
    for column in more.columns:
        name = find(column.name) or former_names.get(find_former(column.name) or "")
        if name and found.setdefault(name, column) is not column:
            raise InputError(
                f"{column.source}: Both '{found[name].name}' and '{column.name}' match '{name}'."
            )
    return found


def check_units(columns: Mapping[str, Column], table: Table) -> None:
    for name, column in columns.items():
        theirs, ours = (c.unit or unit_in(c.name) for c in (column, table[name]))
        if theirs and ours and theirs != ours:
            raise InputError(
                f"{column.source} has {column.name} in {theirs}, but the other runs have it in "
                f"{ours}. Convert it first."
            )


def _aligned(more: Table, table: Table, former_names: Mapping[str, str]) -> Table:
    """`more` with the columns of `table`, which are blank where it lacks them."""
    found = matched(more, table, former_names)
    check_units(found, table)
    blank = replace(more.columns[0], values=np.full(more.n_rows, np.nan), text=None)
    columns = (replace(found.get(name, blank), name=name) for name in table.names)
    return Table(tuple(columns), more.remarks)


def _check_complete(dataset: Dataset, found: Mapping[str, Column]) -> None:
    """An output may be empty, since every run of a batch can fail, but an input may not."""

    def lacking() -> Iterator[str]:
        graded = {dataset.roles[name].output for name in found if dataset.roles[name].input}
        for name, role in dataset.roles.items():
            partly = role.kind == "gradient" and (role.output in graded or not dataset.inputs)
            if name not in found and (role.kind in {"input", "output"} or partly):
                yield name

    if missing := list(lacking()):
        raise InputError(f"The new runs have no column {listing(missing)}, so none was added.")
    numeric = {name for name in dataset.inputs if not dataset.table[name].text}
    unread = {name for name in numeric if np.isnan(found[name].values).all()}
    if empty := [n for n in dataset.inputs if n in unread or not any(found[n].cells())]:
        raise InputError(f"The new runs have no values for {listing(empty)}, so none was added.")


def _check_new(more: Table, table: Table, names: Sequence[str]) -> None:
    names = names or table.names
    new = more.keys(names)
    if rows := np.flatnonzero(_among(new, table.keys(names)) & ~np.isnan(new).all(1)).tolist():
        raise InputError(
            f"{row_listing(rows)} of {more.columns[0].source}: already among the runs, with the "
            "same inputs and results. Nothing was added."
        )


def _among(rows: Array, others: Array) -> Mask:
    """Which rows are also in `others`, to twelve digits, which a spreadsheet's saving keeps."""

    def keys(matrix: Array) -> Iterator[bytes]:
        fraction, exponent = np.frexp(matrix)
        rounded = np.ldexp(np.round(fraction * 2.0**40), exponent - 40) + 0.0
        return (row.tobytes() for row in np.nan_to_num(rounded, nan=np.inf))

    known = set(keys(others))
    return np.array([key in known for key in keys(rows)])


def _under(top: Table, bottom: Table) -> Table:
    def longer(upper: Column, lower: Column) -> Column:
        words = upper.text is not None or (lower.text and np.isnan(upper.values).all())
        text = upper.cells() + lower.cells() if words else None
        return replace(upper, values=np.concatenate([upper.values, lower.values]), text=text)

    remarks = dict.fromkeys(top.remarks + bottom.remarks)
    return Table(tuple(map(longer, top.columns, bottom.columns)), tuple(remarks))
