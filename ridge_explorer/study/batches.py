"""Further runs under those of a study, matched by name and refused whole if anything is amiss."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ridge_explorer.data.names import Lookup, listing, loose, row_listing, unit_in
from ridge_explorer.data.table import Column, Table, cell_key
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.study.dataset import Batch, Dataset
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.document import Document
from ridge_explorer.study.edits import propose, set_dataset

_OUR_OWN = re.compile(r".* (predicted|lower|upper)|design|extrapolates|warning")
_OF_VALUE, _OF_RANGE = 1e-3, 2e-2
"""How far a run's input may be from the proposed one, as shares of its value and of its range."""


def add_runs(document: Document, runs: Table) -> Document:
    """A run that was proposed takes the id that it was proposed under."""
    dataset = document.dataset
    more = _aligned(runs, dataset.table, dataset.former_names)
    _check_complete(dataset, matched(runs, dataset.table, dataset.former_names))
    _check_new(more, dataset.table, dataset.inputs + dataset.outputs)
    return append_runs(document, more, proposed_ids(document, more), runs.columns[0].source)


def append_runs(document: Document, more: Table, ids: Indices, source: str) -> Document:
    """`more` has the study's columns. `ids` are those that its runs were proposed under, or 0.

    The runs begin a new batch, unless the last one still awaits results and none of them is from a
    later proposal. So a proposed batch stays one batch, however its results arrive.
    """
    document, dataset, ids = _without_dropped(document), document.dataset, ids.copy()
    arrived = {*ids.tolist()} - {0}
    ids[ids == 0] = document.next_run_id + np.arange(np.sum(ids == 0))
    *earlier, last = dataset.batches
    if (awaited := _awaited(document)) and arrived <= awaited:
        batches = *earlier, Batch(last.source, np.concatenate([last.ids, ids]))
    else:
        batches = *earlier, last, Batch(source, ids)
        document = awaiting(document) if arrived else document
    longer = set_dataset(document, table=_under(dataset.table, more), batches=batches)
    waiting = tuple(run for run in document.proposed if run.id not in arrived)
    return replace(longer, proposed=waiting)


def add_proposals(document: Document, designs: Sequence[Design]) -> Document:
    """These designs become pending runs, beside those that may be running already."""
    return replace(document, proposed=document.proposed + propose(document, designs).proposed)


def awaiting(document: Document) -> Document:
    """The results of the runs that are now proposed will join the last batch.

    A batch's proposals are all copied to `tested` once it has begun, which is what marks them.
    """
    done = _without_dropped(replace(document, proposed=())).tested
    return replace(document, tested=done + document.proposed)


def discard(document: Document, ids: Collection[int | None]) -> Document:
    """These proposed runs will not be run."""
    kept = tuple(run for run in document.proposed if run.id not in ids)
    return _without_dropped(replace(document, proposed=kept))


def _awaited(document: Document) -> set[int]:
    """The ids of the proposed runs whose batch has begun."""
    begun = {run.id: run for run in document.tested}
    return {run.id or 0 for run in document.proposed if begun.get(run.id) == run}


def _without_dropped(document: Document) -> Document:
    """The id of a proposal that was dropped is given out again, so its record must go."""
    known = {*document.dataset.ids.tolist(), *_awaited(document)}
    return replace(document, tested=tuple(run for run in document.tested if run.id in known))


def proposed_ids(document: Document, more: Table) -> Indices:
    """The id that each row was proposed under, or 0. The closest pairs are matched first."""
    dataset, ids = document.dataset, np.zeros(more.n_rows, dtype=np.intp)
    names, pairs = dataset.inputs, list[tuple[float, int, int]]()
    levels = {n for run in document.proposed for n, x in run.inputs.items() if isinstance(x, str)}
    columns = (replace(c, text=c.cells()) if c.name in levels else c for c in more.columns)
    more = Table(tuple(columns))  # A level may be a number, and then comes back as one.
    points, before = more.keys(names), dataset.table.keys(names)
    ranges = np.fmax.reduce(before) - np.fmin.reduce(before)
    widest = np.where(ranges > 0, _OF_RANGE * ranges, np.inf)
    numeric = np.array([not more[name].text for name in names])
    for run in document.proposed:
        wanted = np.array([cell_key(run.inputs.get(name, np.nan)) for name in names])
        slack, gaps = numeric * np.minimum(_OF_VALUE * abs(wanted), widest), abs(points - wanted)
        for row in np.flatnonzero((gaps <= slack).all(axis=1)).tolist():
            pairs.append((np.sum(gaps[row, slack > 0] / slack[slack > 0]), row, run.id or 0))
    for _, row, run_id in sorted(pairs):
        if not ids[row] and run_id not in ids:
            ids[row] = run_id
    return ids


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
    unread = {name for name in dataset.numeric_inputs if np.isnan(found[name].values).all()}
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
    return Table(tuple(map(longer, top.columns, bottom.columns, strict=True)), tuple(remarks))
