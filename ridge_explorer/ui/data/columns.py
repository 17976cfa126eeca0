"""The table's columns, one per row, each with its name, role and density to edit in place."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import chain, starmap
from typing import Any

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.data.curves import Curve
from ridge_explorer.data.domain import Density
from ridge_explorer.data.roles import ROLE_KINDS, select_columns
from ridge_explorer.data.table import Column
from ridge_explorer.data.writing import text_like
from ridge_explorer.errors import InputError
from ridge_explorer.limits import MAGNITUDE
from ridge_explorer.state.opening import edit_columns
from ridge_explorer.state.session import Session
from ridge_explorer.study import edits
from ridge_explorer.study.curve_edits import rename_curve, set_roles
from ridge_explorer.ui.data.bulk import BulkControls, rename, shown_dataset
from ridge_explorer.ui.data.density_fields import FROM_THE_RUNS, density_cells, typed_density
from ridge_explorer.ui.lists import RowTable, TableCell, bars, select_field, text_field
from ridge_explorer.ui.parts import Text, box, heading, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, follow

_HEADER = "", "Column", "Unit", "Role", "Values", "Density and bounds"
_MOST_LISTED, _MOST_COUNTED, _BINS = 500, 2_000, 14


class ColumnsCard:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._table = RowTable(pick=self._pick, span=self._span, edit=self._edit)
        self._anchor, self._densities = 0, dict[str, Density]()
        self._names: tuple[str, ...] = ()
        pattern = mui.TextInput(label="Select columns", placeholder="x*, @2:19", width=170, **SMALL)
        Control(pattern, self._select)
        self._bulk, self._status = BulkControls(session, self._selected), Text()
        self._confirm = button(
            "These roles are right",
            partial(edit_columns, session, "Confirm the roles", edits.confirm_roles),
            variant="contained",
        )
        self._assumed = Text(meaning="Every ranking and probability rests on this assumption.")
        self.layout = box(
            heading(
                "Columns",
                "Change a name, role or density in its own row. Faint numbers come from the runs. "
                "For several columns, click their numbers, with Shift or Ctrl, or type their "
                "names, and use the controls below. Gradients pair with the inputs in order. "
                "Columns with the role curve become one output, such as a time series. A "
                "lognormal's mean and sd are those of ln x. Lower and upper truncate it or a "
                "normal. Upload bounds also takes a table of correlations.",
            ),
            pn.Row(self._status.pane, self._confirm, sizing_mode="stretch_width"),
            self._table,
            self._assumed.pane,
            toolbar(pattern, *self._bulk.roles, *self._bulk.names),
            toolbar(*self._bulk.bounds, self._bulk.long),
        )
        self._shown: object = None
        self._joint = session.result("Reading the inputs' distribution")
        self._joint.param.watch(lambda _: self._show(), "value")
        session.param.watch(lambda _: setattr(self, "_shown", None), "refused")
        follow(session, "data", self._refresh, "study", "draft", "refused")

    def _refresh(self) -> None:
        analysis = self._session.analysis
        self._joint.ask(analysis, lambda: (analysis.domain, analysis.assumption))
        self._show()

    def _show(self) -> None:
        session, dataset = self._session, shown_dataset(self._session)
        known = self._joint.request is session.analysis and self._joint.value
        domain, assumption = known or (session.analysis.runs.domain, "")
        title, columns = (session.draft or session.study).title, dataset.table.columns
        self._assumed.say("" if session.draft else assumption)
        used = {} if session.draft else {n: domain.marginal(k) for k, n in enumerate(domain.names)}
        if self._shown == (dataset, title, used):
            return
        self._shown, self._densities = (dataset, title, used), used | dataset.bounds
        later = {name for curve in dataset.curves.values() for name in curve.columns[1:]}
        listed = [(k, column) for k, column in enumerate(columns, 1) if column.name not in later]
        if (names := tuple(column.name for _, column in listed)) != self._names:
            self._names, self._table.chosen = names, []
        self._table.fill(_HEADER, starmap(self._row, listed[:_MOST_LISTED]))
        self._bulk.gradient_of.options = {"each output": ""} | {f"{o} ": o for o in dataset.outputs}
        size = f"{title}: {dataset.table.n_rows:,} rows, {len(columns):,} columns."
        if len(listed) > _MOST_LISTED:
            size += f" The first {_MOST_LISTED} are listed; select others by name or range."
        waiting = " Not loaded yet: correct the roles or bounds." if session.draft else ""
        warnings = (f"⚠ {warning.message}" for warning in dataset.warnings)
        self._status.say(" ".join([size + waiting, *dataset.table.remarks, *warnings]))
        self._confirm.visible = bool(dataset.warnings)

    def _row(self, position: int, column: Column) -> list[Any]:
        dataset, name = shown_dataset(self._session), column.name
        role, first = dataset.roles[name], range(min(3, dataset.table.n_rows))
        preview = ", ".join(text_like(column.cell(row), column) for row in first)
        about: object = preview
        if role.kind == "gradient":
            about = f"of {role.output or 'the output'} by {role.input}"
        elif role.kind == "input" and (density := self._densities.get(name)):
            about = density_cells(name, density, name in dataset.bounds)
        elif curve := self._curve(name):
            name, about = curve.name, curve.describe()
        elif role.along:
            about = f"computed from the curve {role.along.curve}"
        kinds = [k for k in ROLE_KINDS if k not in {"gradient", "curve"} or role.kind == k]
        return [
            f"{position}.",
            text_field("name", f"Name of column {position}", name),
            column.unit,
            select_field("role", f"Role of {name}", role.kind, kinds),
            _histogram(column, preview),
            about,
        ]

    def _curve(self, name: str) -> Curve | None:
        """The curve that a column is part of. It has one row in the list, which stands for all."""
        dataset = shown_dataset(self._session)
        role = dataset.roles[name]
        return dataset.curves[role.along.curve] if role.kind == "curve" and role.along else None

    def _whole(self, names: Iterable[str]) -> list[str]:
        parts = (curve.columns if (curve := self._curve(name)) else [name] for name in names)
        return list(chain(*parts))

    def _edit(self, row: int, key: str, text: Any) -> None:
        session, name = self._session, self._names[row]
        column, present = shown_dataset(session).table[name], self._densities.get(name)
        try:
            if key == "name" and (curve := self._curve(name)):
                edit_columns(session, "Rename a curve", rename_curve, curve.name, text.strip())
            elif key == "name":
                rename(session, {name: text.strip()})
            elif key == "role":
                edit_columns(session, "Set roles", set_roles, self._whole([name]), text)
            elif key == "kind":
                density = None if text == FROM_THE_RUNS else typed_density(text, {}, column)
                edit_columns(session, "Set bounds", edits.set_bounds, {name: density})
            elif present:
                density = typed_density(present.kind, {key: text}, column, present)
                edit_columns(session, "Set bounds", edits.set_bounds, {name: density})
        except InputError as error:
            session.refuse(str(error))

    def _pick(self, row: int, extend: bool) -> None:
        chosen = set(self._table.chosen) if extend else set()
        self._anchor, self._table.chosen = row, sorted(chosen ^ {row})

    def _span(self, row: int) -> None:
        first, last = sorted((self._anchor, row))
        self._table.chosen = [k for k in range(len(self._names)) if first <= k <= last]

    def _select(self, pattern: str) -> None:
        table = shown_dataset(self._session).table
        try:
            chosen = select_columns(table, pattern) if pattern else []
        except InputError as error:
            self._session.tell(str(error))
        else:
            self._table.chosen = np.flatnonzero(np.isin(self._names, chosen)).tolist()

    def _selected(self) -> list[str]:
        return self._whole(self._names[k] for k in self._table.chosen)


def _histogram(column: Column, preview: str) -> TableCell:
    some = slice(None, None, 1 + len(column.values) // _MOST_COUNTED)
    if column.text:
        tally = Counter(filter(None, column.text[some]))
        return bars([tally[cell] for cell in sorted(tally)[:_BINS]], preview)
    values = column.values[some][np.abs(column.values[some]) <= MAGNITUDE]
    if not len(values):
        return bars([], "No numbers")
    n_bins = min(_BINS, len(np.unique(values)))
    places = ((values - values.min()) / (np.ptp(values) or 1) * n_bins).clip(max=n_bins - 1)
    return bars(
        np.bincount(places.astype(int)).tolist(), f"{values.min():.6g} to {values.max():.6g}"
    )
