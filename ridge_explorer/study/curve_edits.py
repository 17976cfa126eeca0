"""Edits that declare curves, and keep the outputs that summarise them in step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ridge_explorer.data.curves import curve_roles, numbered_blocks
from ridge_explorer.data.names import Lookup, listing, unique
from ridge_explorer.data.roles import Along, Role
from ridge_explorer.data.summaries import summary_column, summary_name, summary_of
from ridge_explorer.data.sweeps import FEWEST_POSITIONS, sweep_of, widened
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError
from ridge_explorer.study import edits
from ridge_explorer.study.batches import matched
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.document import Document


def set_roles(document: Document, names: Sequence[str], *role: str | None) -> Document:
    """`edits.set_roles`, where the kind "curve" makes the columns one curve."""
    if role[0] != "curve":
        return summarised(edits.set_roles(document, names, *role))  # type: ignore[arg-type]
    data = (freed := edits.set_roles(document, names, "ignored")).dataset
    roles = curve_roles(data.table, names, [*data.table.names, *data.curves])
    return summarised(edits.set_dataset(freed, roles=data.roles | roles))


def with_listed(document: Document, names: Sequence[str]) -> Document:
    """Those of these outputs that are a long list, such as cp_0, cp_1, …, become a curve."""
    for block in numbered_blocks(names):
        if len(block) >= FEWEST_POSITIONS:
            document = set_roles(document, block, "curve")
    return summarised(document)


def add_summary(document: Document, summary: Along) -> Document:
    """One more output, computed from a curve, unless the study has it already."""
    data = document.dataset
    if output_for(data, summary):
        return document
    name = unique([*data.table.names, *data.curves, summary_name(summary)])[-1]
    column = summary_column(data.table, data.curves[summary.curve], summary, name)
    return edits.set_dataset(
        document,
        table=replace(data.table, columns=(*data.table.columns, column)),
        roles=data.roles | {name: Role("output", along=summary)},
        confirmed=(*data.confirmed, name),
    )


def output_for(dataset: Dataset, summary: Along) -> str | None:
    return next((name for name, other in summaries(dataset).items() if other == summary), None)


def summaries(dataset: Dataset) -> dict[str, Along]:
    """The outputs that are computed from a curve."""
    return {name: along for name in dataset.outputs if (along := dataset.roles[name].along)}


def summarised(document: Document) -> Document:
    """With every summary up to date. A study of curves alone gets the first one's mean.

    A summary whose curve is gone stays as an ordinary output.
    """
    data = document.dataset
    roles, columns = dict[str, Role](), {column.name: column for column in data.table.columns}
    for name, summary in summaries(data).items():
        if curve := data.curves.get(summary.curve):
            column = summary_column(data.table, curve, summary, name)
            if not np.array_equal(column.values, columns[name].values, equal_nan=True):
                columns[name] = column
        else:
            roles[name] = Role("output")
    if roles or tuple(columns.values()) != data.table.columns:
        table = replace(data.table, columns=tuple(columns.values()))
        document = edits.set_dataset(document, table=table, roles=data.roles | roles)
    if data.curves and not data.outputs:
        return add_summary(document, summary_of(next(iter(data.curves.values())), "mean"))
    return document


def rename_curve(document: Document, old: str, new: str) -> Document:
    """Its summaries follow, unless the user has named them."""
    data = document.dataset
    if not new or new in data.curves or new in data.table.names:
        raise InputError(f"A curve needs a name of its own, unlike '{new}'.")
    roles = {
        name: replace(role, along=replace(role.along, curve=new))
        for name, role in data.roles.items()
        if role.along and role.along.curve == old
    }
    names = {
        name: summary_name(replace(summary, curve=new))
        for name, summary in summaries(data).items()
        if summary.curve == old and name == summary_name(summary)
    }
    renamed = edits.set_dataset(document, roles=data.roles | roles)
    return edits.rename_columns(renamed, names) if names else renamed


def conformed(runs: Table, dataset: Dataset) -> Table:
    """Further runs as the study holds them: a row each, and with the summaries of their curves."""
    if not dataset.curves:
        return runs
    find = Lookup(runs.names)
    long = {name: curve for curve in dataset.curves.values() if (name := find(curve.name))}
    if long and (axis := find(next(iter(long.values())).axis)):
        runs = widened(runs, sweep_of(runs, axis, list(long)), long)[0]
    found = matched(runs, dataset.table, dataset.former_names)
    columns = [column for column in runs.columns if column.name not in summaries(dataset)]
    for name, summary in summaries(dataset).items():
        curve = dataset.curves[summary.curve]
        if missing := [column for column in curve.columns if column not in found]:
            raise InputError(f"The new runs have no column {listing(missing)}, so none was added.")
        theirs = replace(curve, columns=tuple(found[column].name for column in curve.columns))
        columns.append(summary_column(runs, theirs, summary, name))
    return replace(runs, columns=tuple(columns))
