"""New names for columns, wherever a record refers to them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError
from ridge_explorer.study.study import Record, Study

T = TypeVar("T")


def renamed(record: Record, names: Mapping[str, str]) -> Record:
    """`names` maps old names to new ones. Results are computed again, to the same numbers."""

    def new(name: str) -> str:
        return names.get(name, name)

    def keyed(by_name: Mapping[str, T]) -> dict[str, T]:
        return {new(name): value for name, value in by_name.items()}

    if not all(names.values()):
        raise InputError("A column's name cannot be empty.")
    dataset, settings = record.study.dataset, record.study.settings
    columns = (
        replace(column, name=names[column.name], named=True) if column.name in names else column
        for column in dataset.table.columns
    )
    roles = {
        name: replace(
            role, output=role.output and new(role.output), input=role.input and new(role.input)
        )
        for name, role in keyed(dataset.roles).items()
    }
    study = Study(
        replace(dataset, table=Table(tuple(columns)), roles=roles, bounds=keyed(dataset.bounds)),
        replace(
            settings,
            output=settings.output and new(settings.output),
            logged=tuple(map(new, settings.logged)),
        ),
    )
    pinned = (
        replace(design, inputs=keyed(design.inputs), predictions=keyed(design.predictions))
        for design in record.pinned
    )
    aims = {
        output: replace(
            aim,
            limits=tuple((new(name), floor, value) for name, floor, value in aim.limits),
            locked=keyed(aim.locked),
        )
        for output, aim in keyed(record.aims).items()
    }
    return replace(record, study=study, pinned=tuple(pinned), aims=aims)
