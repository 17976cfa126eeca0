"""Explore's tab for an output that is a curve."""

from functools import partial

import panel as pn
import panel_material_ui as mui

from ridge_explorer.data.roles import Statistic
from ridge_explorer.data.summaries import summary_name, summary_of
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.outputs.curve import AlongPlot, ModesPlot
from ridge_explorer.plots.outputs.run_lines import RunCurves
from ridge_explorer.sensitivity.along import SensitivityAlong
from ridge_explorer.state.session import Session
from ridge_explorer.state.subspaces import CurveExploration
from ridge_explorer.study.curve_edits import add_summary
from ridge_explorer.study.saving.file import file_name
from ridge_explorer.surrogate.curves.modes import Modes
from ridge_explorer.ui.explore.morph import PLACE, Morph
from ridge_explorer.ui.explore.subspace import SubspaceCards
from ridge_explorer.ui.number_field import parse_number
from ridge_explorer.ui.parts import TWO_ROWS, Card, Text, grid, hint, place, toolbar
from ridge_explorer.ui.predicted_curve import shown_curve
from ridge_explorer.ui.wiring import (
    SMALL,
    Control,
    button,
    download,
    follow,
    link_selection,
    name_select,
)

_NONE = (
    "This study has no curve. If a block of columns is one output, such as a time series, select "
    "them on the Data page and give them the role “curve”. If each run has a row for each time, "
    "select that column there and press “Use as the axis of curves”."
)
_SUMMARIES: dict[str, Statistic] = {"Maximum": "max", "Minimum": "min", "Mean": "mean"}
_MEANING = (
    "One number from each run's curve becomes an ordinary output, with a model of its own. It can "
    "then be an objective or a constraint on the Design page. The mean is taken along the axis."
)


class View:
    def __init__(self, session: Session) -> None:
        self._session, found = session, CurveExploration(session)
        self._found, self._morph = found, Morph(session)
        self._runs, self._modes, self._along = RunCurves(), ModesPlot(), AlongPlot()
        self._curve = Control(
            name_select("Curve"),
            lambda name: session.look(curve=name, curve_dimension=None),
        )
        self._at = Control(mui.TextInput(label="Value at", width=110, **SMALL), self._value_at)
        self._toolbar = toolbar(
            self._curve.widget,
            self._morph.choice,
            Text(
                "Make an output of its", sizing_mode="fixed", width=135, margin=(0, 0, 0, 16)
            ).pane,
            *(button(label, partial(self._summarise, s)) for label, s in _SUMMARIES.items()),
            self._at.widget,
            hint(_MEANING),
            button("Export as Python", self._export, variant="text"),
        )
        subspace = SubspaceCards(session, found, PLACE, "curve-")
        runs = Card(
            session,
            "The runs' curves",
            "Drag a box to select the curves that cross it, or click one. Runs that are selected "
            "in any other plot stand out here too.",
            self._runs.figure,
        )
        modes = Card(
            session,
            "Modes",
            "Each curve is the mean curve plus an amount of each mode. The modes are the principal "
            "components of the runs' curves. Each is drawn at one standard deviation of its "
            "amount, and the legend gives its share of the variance.",
            self._modes.figure,
        )
        along = Card(
            session,
            "What drives each part?",
            "At each position, the share of the curve's variance there that an input causes, alone "
            "or with others. There is a gap where the curve never changes.",
            self._along.figure,
        )
        cells = {
            "1 / 1": self._morph.direction.layout,
            "2 / 1": runs.layout,
            "1 / 3": along.layout,
            "2 / 3": modes.layout,
            "1 / 4": subspace.spectrum.layout,
            "2 / 4": subspace.weights.layout,
        }
        for area, layout in cells.items():
            place(layout, area)
        self._grid = grid(
            *cells.values(),
            *self._morph.middle,
            columns="9fr 11fr 11fr 11fr",
            rows=TWO_ROWS,
        )
        self._none = Text(_NONE, margin=12)
        self.layout = pn.Column(
            self._none.pane, self._toolbar, self._grid, sizing_mode="stretch_both"
        )
        link_selection(session, PLACE, self._runs)
        follow(session, PLACE, self._refresh, "study", "view")
        runs.depend_on(found.runs, self._draw_runs, self._runs.clear)
        modes.depend_on(found.runs, self._draw_modes, self._modes.clear)
        along.depend_on(found.sensitivity, self._draw_along, self._along.clear)

    def _refresh(self) -> None:
        analysis = shown_curve(self._session)
        self._found.refresh(analysis)
        self._none.pane.visible = not analysis
        self._toolbar.visible = self._grid.visible = bool(analysis)
        if analysis:
            self._curve.show(analysis.name, options=self._session.study.curves)

    def _draw_runs(self, found: tuple[Array, Modes]) -> str:
        analysis = self._found.runs.request
        rows, curve = analysis.inputs.runs.rows, analysis.curve
        self._runs.figure.y_range.flipped = analysis.upside_down
        sentence = self._runs.show(rows, curve.positions, found[0], curve.axis, analysis.heading)
        lacking = len(analysis.inputs.runs.failed_rows)
        return sentence + f" {lacking:,} more runs have no whole curve." * bool(lacking)

    def _draw_modes(self, found: tuple[Array, Modes]) -> str:
        curve = self._found.runs.request.curve
        return self._modes.show(found[1], curve.positions, curve.axis)

    def _draw_along(self, found: SensitivityAlong) -> str:
        analysis = self._found.sensitivity.request
        sentence = self._along.show(found, analysis.curve.positions, analysis.curve.axis)
        return f"⚠ {analysis.caution} {sentence}" if analysis.caution else sentence

    def _value_at(self, text: str) -> None:
        self._at.show("")
        if text.strip():
            self._summarise("value", text)

    def _summarise(self, statistic: Statistic, position: str = "0") -> None:
        session, analysis = self._session, self._found.analysis
        if not analysis:
            return
        try:
            summary = summary_of(analysis.curve, statistic, parse_number(position, "Value at"))
        except InputError as error:
            session.tell(str(error))
            return
        said = f"{summary_name(summary)} is now an output, for objectives and constraints too."
        session.revise(
            "Summarise a curve",
            lambda study: study.apply(add_summary, summary),
            done=lambda: session.tell(said),
        )

    def _export(self) -> None:
        study, analysis = self._session.study, self._found.analysis
        if analysis:
            name = analysis.name
            download(self._session, file_name(name, ".py"), lambda: study.export_bytes(".py", name))
