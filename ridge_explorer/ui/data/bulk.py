"""The controls that change several columns at once."""

from collections.abc import Callable
from functools import partial

import panel_material_ui as mui

from ridge_explorer.data.domain import DENSITY_KINDS
from ridge_explorer.data.domain.density import PARAMETERS
from ridge_explorer.data.roles import ROLE_KINDS
from ridge_explorer.errors import InputError
from ridge_explorer.state.opening import begin, edit_columns, load
from ridge_explorer.state.session import Session
from ridge_explorer.study import edits, sources
from ridge_explorer.study.curve_edits import set_roles
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.ui.data.density_fields import typed_density
from ridge_explorer.ui.wiring import SMALL, Control, button


def shown_dataset(session: Session) -> Dataset:
    return (session.draft or session.study).dataset


def rename(session: Session, names: dict[str, str]) -> None:
    if session.draft:
        raise InputError("Correct the roles and bounds first, so that the table is loaded.")
    session.edit("Rename columns", edits.rename_columns, names)


class BulkControls:
    """`roles` and `bounds` are rows of controls that act on the `selected` columns."""

    def __init__(self, session: Session, selected: Callable[[], list[str]]) -> None:
        self._session, self._selected = session, selected
        self._role = mui.Select(label="Role", options=list(ROLE_KINDS), width=125, **SMALL)
        self.gradient_of = mui.Select(label="Gradient of", visible=False, width=140, **SMALL)
        self._density = mui.Select(label="Density", options=list(DENSITY_KINDS), width=135, **SMALL)
        self._fields = [mui.TextInput(width=105, **SMALL) for _ in range(4)]
        self._names = mui.TextInput(label="New names", placeholder="a, b", width=130, **SMALL)
        Control(self._role, lambda kind: setattr(self.gradient_of, "visible", kind == "gradient"))
        Control(self._density, lambda _: self._name_fields())
        self._name_fields()

        def act(label: str, action: Callable[[list[str]], None]) -> mui.Button:
            return button(label, partial(self._on_selected, action))

        self.roles = self._role, self.gradient_of, act("Set role", self._set_role)
        self.names = self._names, act("Rename", self._rename)
        self.bounds = self._density, *self._fields, act("Set bounds", self._set_bounds)
        self.long = act("Use as the axis of curves", self._read_as_curves)

    def _name_fields(self) -> None:
        names = PARAMETERS[self._density.value]
        for field, name in zip(self._fields, (*names, "", "", ""), strict=False):
            field.param.update(label=name.capitalize(), visible=bool(name), value="")

    def _on_selected(self, action: Callable[[list[str]], None]) -> None:
        try:
            if not (names := self._selected()):
                raise InputError(
                    "Select some columns first: click their rows, or type their names."
                )
            action(names)
        except InputError as error:
            self._session.tell(str(error))

    def _rename(self, old: list[str]) -> None:
        text = self._names.value
        new = [name.strip() for name in (text.split(",") if len(old) > 1 else [text])]
        if len(new) != len(old):
            raise InputError(f"Type {len(old)} new names, with commas between them.")
        rename(self._session, dict(zip(old, new, strict=True)))

    def _set_role(self, names: list[str]) -> None:
        role = self._role.value, self.gradient_of.value or None
        edit_columns(self._session, "Set roles", set_roles, names, *role)

    def _read_as_curves(self, names: list[str]) -> None:
        if len(names) > 1:
            raise InputError("Select only the column that the curves run along, such as time.")
        session, study = self._session, self._session.draft or self._session.study
        load(session, lambda: begin(session, sources.along(study, names[0])))

    def _set_bounds(self, names: list[str]) -> None:
        dataset, kind = shown_dataset(self._session), self._density.value
        if others := [name for name in names if dataset.roles[name].kind != "input"]:
            raise InputError(f"Only inputs have bounds, and '{others[0]}' is not one.")
        texts = {name: f.value for name, f in zip(PARAMETERS[kind], self._fields, strict=False)}
        given = any(map(str.strip, texts.values())) or kind != "uniform"
        bounds = {n: typed_density(kind, texts, dataset.table[n]) if given else None for n in names}
        edit_columns(self._session, "Set bounds", edits.set_bounds, bounds)
