"""The table's columns, one per row, with their roles and bounds to change in bulk."""

from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.data.domain import DENSITY_KINDS, Density, DensityKind
from ridge_explorer.data.roles import ROLE_KINDS, Role, select_columns
from ridge_explorer.data.table import Column
from ridge_explorer.errors import InputError
from ridge_explorer.state.opening import edit_columns
from ridge_explorer.state.session import Session
from ridge_explorer.study import edits
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.ui.lists import RowTable
from ridge_explorer.ui.number_field import parse_number
from ridge_explorer.ui.parts import Text, box, heading, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, follow

_HEADER = ("Column", "Role", "Density and bounds", "First values")
_MOST_LISTED = 500


class ColumnsCard:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._table = RowTable(pick=self._pick, span=self._span)
        self._names: tuple[str, ...] = ()
        self._anchor = 0
        pattern = mui.TextInput(label="Select columns", placeholder="x*, @2:19", width=170, **SMALL)
        Control(pattern, self._select)
        self._role = mui.Select(label="Role", options=list(ROLE_KINDS), width=125, **SMALL)
        self._of = mui.Select(label="Gradient of", visible=False, width=140, **SMALL)
        self._density = mui.Select(label="Density", options=list(DENSITY_KINDS), width=135, **SMALL)
        self._ends = [mui.TextInput(label=end, width=115, **SMALL) for end in ("Lower", "Upper")]
        Control(self._role, lambda kind: setattr(self._of, "visible", kind == "gradient"))
        Control(self._density, self._name_ends)
        self._new_names = mui.TextInput(label="New names", placeholder="a, b", width=130, **SMALL)
        self._status = Text()
        self._confirm = button(
            "These roles are right",
            partial(edit_columns, session, "Confirm the roles", edits.confirm_roles),
            variant="contained",
        )
        self.layout = box(
            heading(
                "Columns",
                "Click rows, with Shift or Ctrl for several, or type names and ranges. Then set "
                "their role, names or bounds. Gradients pair with the inputs in order. Bounds "
                "scale the inputs so that their weights can be compared; leave both empty to "
                "use the data's range. A lognormal's mean and sd are those of ln x.",
            ),
            pn.Row(self._status.pane, self._confirm, sizing_mode="stretch_width"),
            self._table,
            toolbar(
                pattern,
                self._role,
                self._of,
                button("Set role", partial(self._on_selected, self._set_role)),
                self._new_names,
                button("Rename", partial(self._on_selected, self._rename)),
            ),
            toolbar(
                self._density,
                *self._ends,
                button("Set bounds", partial(self._on_selected, self._set_bounds)),
            ),
        )
        self._shown: object = None
        follow(session, "data", self._show, "study", "draft")

    @property
    def _dataset(self) -> Dataset:
        return (self._session.draft or self._session.study).dataset

    def _show(self) -> None:
        dataset, draft = self._dataset, self._session.draft
        title, domain = (draft or self._session.study).title, self._session.analysis.runs.domain
        if self._shown == (dataset, title, domain):
            return
        self._shown = dataset, title, domain
        used = {} if draft else dict(zip(domain.names, domain.densities, strict=True))
        columns = dataset.table.columns
        if dataset.table.names != self._names:
            self._names, self._table.chosen = dataset.table.names, []

        def row(position: int, column: Column) -> list[str]:
            name, role = column.name, dataset.roles[column.name]
            density = _density_text(dataset.bounds.get(name), used.get(name))
            return [
                f"{position}. {dataset.heading(name)}",
                _role_text(role),
                density if role.kind == "input" else "",
                _preview(column),
            ]

        self._table.fill(_HEADER, map(row, count(1), columns[:_MOST_LISTED]))
        self._of.options = {"each output": ""} | {f"{o} ": o for o in dataset.outputs}
        size = f"{title}: {dataset.table.n_rows:,} rows, {len(columns):,} columns."
        if len(columns) > _MOST_LISTED:
            size += f" The first {_MOST_LISTED} are listed; select others by name or range."
        waiting = " Not loaded yet: correct the roles or bounds." if draft else ""
        warnings = (f"⚠ {warning.message}" for warning in dataset.warnings)
        self._status.say(" ".join([size + waiting, *dataset.table.remarks, *warnings]))
        self._confirm.visible = bool(dataset.warnings)

    def _pick(self, row: int, extend: bool) -> None:
        chosen = set(self._table.chosen) if extend else set()
        self._anchor, self._table.chosen = row, sorted(chosen ^ {row})

    def _span(self, row: int) -> None:
        first, last = sorted((self._anchor, row))
        self._table.chosen = [k for k in range(len(self._names)) if first <= k <= last]

    def _select(self, pattern: str) -> None:
        table = self._dataset.table
        try:
            chosen = select_columns(table, pattern) if pattern else []
        except InputError as error:
            self._session.tell(str(error))
        else:
            self._table.chosen = np.flatnonzero(np.isin(table.names, chosen)).tolist()

    def _name_ends(self, kind: str) -> None:
        labels = ("Mean", "sd") if kind.endswith("normal") else ("Lower", "Upper")
        for field, label in zip(self._ends, labels, strict=True):
            field.label = label

    def _on_selected(self, action: Callable[[list[str]], None]) -> None:
        indices = set(self._table.chosen)
        names = [name for k, name in enumerate(self._dataset.table.names) if k in indices]
        try:
            if not names:
                raise InputError(
                    "Select some columns first: click their rows, or type their names."
                )
            action(names)
        except InputError as error:
            self._session.tell(str(error))

    def _rename(self, old: list[str]) -> None:
        text = self._new_names.value
        new = [name.strip() for name in (text.split(",") if len(old) > 1 else [text])]
        if self._session.draft:
            raise InputError("Correct the roles and bounds first, so that the table is loaded.")
        if len(new) != len(old):
            raise InputError(f"Type {len(old)} new names, with commas between them.")
        self._session.edit("Rename columns", edits.rename_columns, dict(zip(old, new, strict=True)))

    def _set_role(self, names: list[str]) -> None:
        role = self._role.value, self._of.value or None
        edit_columns(self._session, "Set roles", edits.set_roles, names, *role)

    def _set_bounds(self, names: list[str]) -> None:
        dataset, kind = self._dataset, self._density.value
        if others := [name for name in names if dataset.roles[name].kind != "input"]:
            raise InputError(f"Only inputs have bounds, and '{others[0]}' is not one.")
        texts = [field.value.strip() for field in self._ends]
        given = any(texts) or kind != "uniform"
        bounds = {n: _density(kind, texts, dataset.table[n]) if given else None for n in names}
        edit_columns(self._session, "Set bounds", edits.set_bounds, bounds)


def _density(kind: DensityKind, texts: list[str], column: Column) -> Density:
    """A number that was left out is taken from the column."""
    values, gaussian = column.values[np.isfinite(column.values)], kind.endswith("normal")
    if not len(values) or (kind.startswith("log") and values.min() <= 0):
        raise InputError(f"The values of '{column.name}' do not suit a {kind} density.")
    scaled = np.log(values) if kind == "lognormal" else values
    defaults = (scaled.mean(), scaled.std()) if gaussian else (values.min(), values.max())
    first, second = (
        parse_number(text, "A bound") if text else float(own)
        for text, own in zip(texts, defaults, strict=True)
    )
    return Density(kind, mean=first, sd=second) if gaussian else Density(kind, first, second)


def _role_text(role: Role) -> str:
    if role.kind == "gradient":
        return f"gradient of {role.output or 'the output'} by {role.input}"
    return role.kind


def _density_text(given: Density | None, used: Density | None) -> str:
    density = given or used
    if density is None:
        return ""
    if density.gaussian:
        return f"{density.kind}, mean {density.mean:.4g}, sd {density.sd:.4g}"
    return f"{density.kind}, {density.lower:.4g} to {density.upper:.4g}{'' if given else ' (data)'}"


def _preview(column: Column) -> str:
    return ", ".join(column.text[:3] if column.text else (f"{v:.4g}" for v in column.values[:3]))
