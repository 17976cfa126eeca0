"""Edits: pure functions from a document to the next, which change only what they are about.

`Study.apply` runs them. `batches` has those that add runs.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ridge_explorer import limits
from ridge_explorer.data.domain import Density
from ridge_explorer.data.domain.bounds import bounded_names, read_bounds
from ridge_explorer.data.domain.correlation import is_correlation, read_correlation
from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.guessing.curve_blocks import guess_beside, likely_curves
from ridge_explorer.data.roles import Role, RoleKind, assign
from ridge_explorer.data.table import Table, join
from ridge_explorer.errors import InputError
from ridge_explorer.study.dataset import RoleWarning
from ridge_explorer.study.decisions import Condition, Design, Questions
from ridge_explorer.study.document import Document

Edit = Callable[..., Document]


def set_dataset(document: Document, **changes: Any) -> Document:
    return replace(document, dataset=replace(document.dataset, **changes))


def set_settings(document: Document, **changes: Any) -> Document:
    return replace(document, settings=replace(document.settings, **changes))


def set_model(document: Document, output: str, **changes: Any) -> Document:
    model = replace(document.model(output), **changes)
    return replace(document, models=document.models | {output: model})


def set_questions(document: Document, output: str, **changes: Any) -> Document:
    asked = replace(document.asked(output), **changes)
    return replace(document, questions=document.questions | {output: asked})


def set_objective(document: Document, output: str, **changes: Any) -> Document:
    objective = replace(document.asked(output).objective, **changes)
    return set_questions(document, output, objective=objective)


def set_left_out(document: Document, rows: Collection[int]) -> Document:
    """Leave out the runs in these table rows, and no others."""
    dataset = document.dataset
    if not all(0 <= row < dataset.table.n_rows for row in rows):
        raise InputError(f"The rows to leave out must be 1 to {dataset.table.n_rows}.")
    return set_dataset(document, left_out=tuple(dataset.ids[sorted({*rows})].tolist()))


def leave_out(document: Document, rows: Collection[int]) -> Document:
    return set_left_out(document, {*document.dataset.left_out_rows, *rows})


def set_roles(
    document: Document, names: Sequence[str], kind: RoleKind, output: str | None = None
) -> Document:
    """Gradient columns pair with the inputs that are numbers."""
    dataset = document.dataset
    text = {*dataset.inputs} - {*dataset.numeric_inputs, *names}
    numeric = {name: role for name, role in dataset.roles.items() if name not in text}
    return set_dataset(
        document,
        roles=dataset.roles | assign(numeric, names, kind, output),
        warnings=tuple(w for w in dataset.warnings if not {*w.columns} & {*names}),
        confirmed=tuple(dict.fromkeys([*dataset.confirmed, *names])),
    )


def confirm_roles(document: Document) -> Document:
    return set_dataset(document, warnings=(), confirmed=document.dataset.table.names)


def set_bounds(document: Document, bounds: Mapping[str, Density | None]) -> Document:
    """An input whose density is None goes back to the range of its runs."""
    merged = {**document.dataset.bounds, **bounds}
    return set_dataset(document, bounds={name: d for name, d in merged.items() if d})


def read_in_bounds(document: Document, bounds: Table) -> Document:
    """From a table of bounds, or of correlations."""
    if is_correlation(bounds):
        return read_in_correlation(document, bounds)
    dataset = document.dataset
    # Rows that go by position may be for the numbers alone.
    numeric = dataset.numeric_inputs
    by_position = not bounded_names(bounds) and bounds.n_rows == len(numeric)
    return set_bounds(document, read_bounds(bounds, numeric if by_position else dataset.inputs))


def read_in_correlation(document: Document, table: Table) -> Document:
    return set_dataset(document, correlation=read_correlation(table, document.dataset.inputs))


def set_tolerances(document: Document, sd: Mapping[str, float]) -> Document:
    """An input whose standard deviation is zero has no tolerance."""
    merged = {**document.tolerances, **sd}
    return replace(document, tolerances={name: value for name, value in merged.items() if value})


def join_columns(document: Document, tables: Sequence[Table]) -> Document:
    """The new columns' roles are guessed. So are the old ones' if those were in doubt."""
    dataset = document.dataset
    table = join([dataset.table, *tables])
    curves = [{name: dataset.roles[name] for name in c.columns} for c in dataset.curves.values()]
    likely = likely_curves(table, dataset.table.names)
    guess = guess_beside(table, curves, likely, lambda narrow, _: guess_roles(narrow))
    kept = dataset.confirmed if dataset.warnings else dataset.table.names
    roles = guess.roles | {name: dataset.roles[name] for name in kept}
    warnings = (RoleWarning.about(message, table) for message in guess.warnings)
    open_ones = tuple(w for w in warnings if not w.columns or {*w.columns} - {*kept})
    return set_dataset(document, table=table, roles=roles, warnings=open_ones)


def pin(document: Document, design: Design) -> Document:
    if any(design.inputs == other.inputs for other in document.pinned):
        return document
    return replace(document, pinned=(*document.pinned, replace(design, id=None)))


def unpin(document: Document, design: Design) -> Document:
    return replace(document, pinned=tuple(d for d in document.pinned if d.inputs != design.inputs))


def propose(document: Document, designs: Sequence[Design]) -> Document:
    """These designs become the proposed runs, each with a new id."""
    limits.at_most(len(designs), limits.DESIGNS, "proposed runs")
    numbered = enumerate(designs, document.next_run_id)
    return replace(document, proposed=tuple(replace(design, id=k) for k, design in numbered))


def rename_columns(document: Document, names: Mapping[str, str]) -> Document:
    """`names` maps old names to new ones, wherever the document refers to them."""
    if not all(names.values()):
        raise InputError("A column's name cannot be empty.")
    if taken := document.dataset.curves.keys() & names.values():
        raise InputError(f"'{taken.pop()}' is the name of a curve.")

    def new(name: str) -> str:
        return names.get(name, name)

    def keyed[T](by_name: Mapping[str, T]) -> dict[str, T]:
        return {new(name): value for name, value in by_name.items()}

    def role(old: Role) -> Role:
        return replace(
            old, output=old.output and new(old.output), input=old.input and new(old.input)
        )

    def condition(old: Condition) -> Condition:
        return replace(old, output=new(old.output))

    def questions(old: Questions) -> Questions:
        constraints = tuple(map(condition, old.objective.constraints))
        second = old.objective.second
        objective = replace(
            old.objective,
            constraints=constraints,
            locked=keyed(old.objective.locked),
            second=second and replace(second, output=new(second.output)),
        )
        return replace(old, objective=objective, event=tuple(map(condition, old.event)))

    def designs(old: Sequence[Design]) -> tuple[Design, ...]:
        return tuple(
            replace(d, inputs=keyed(d.inputs), predictions=keyed(d.predictions)) for d in old
        )

    data = document.dataset
    renamed = {old: replace(data.table[old], name=new(old), named=True) for old in names}
    dataset = replace(
        data,
        table=replace(
            data.table, columns=tuple(renamed.get(c.name, c) for c in data.table.columns)
        ),
        roles={name: role(old) for name, old in keyed(data.roles).items()},
        bounds=keyed(data.bounds),
        correlation=data.correlation and tuple((new(a), new(b), r) for a, b, r in data.correlation),
        warnings=tuple(replace(w, columns=tuple(map(new, w.columns))) for w in data.warnings),
        confirmed=tuple(map(new, data.confirmed)),
        former_names={first: new(last) for first, last in data.former_names.items()} | {**names},
    )
    return replace(
        document,
        dataset=dataset,
        models=keyed(document.models),
        questions={name: questions(old) for name, old in keyed(document.questions).items()},
        frozen=tuple(map(new, document.frozen)),
        tolerances=keyed(document.tolerances),
        pinned=designs(document.pinned),
        proposed=designs(document.proposed),
        tested=designs(document.tested),
    )
