"""Explore's tab for all the outputs at once: what drives each, and the runs on parallel axes."""

from functools import partial

import numpy as np
import panel as pn

from ridge_explorer.plots.outputs.overview import OverviewPlot
from ridge_explorer.plots.outputs.run_lines import ParallelAxes
from ridge_explorer.state.session import Session
from ridge_explorer.study.overview import WAITING, Overview, on_parallel_axes, overview
from ridge_explorer.ui.parts import CORNER, VERDICT_MEANING, Card, Text, grid
from ridge_explorer.ui.wiring import Control, follow, link_selection, on_tap, several_select

PLACE = "explore/overview"
_MOST_INPUTS, _MOST_OUTPUTS, _ROW_PIXELS = 18, 6, 20


class View:
    def __init__(self, session: Session) -> None:
        self._session, self._plot, self._axes = session, OverviewPlot(), ParallelAxes()
        self._found, self._lines = (
            session.result("Fitting every output"),
            session.result("Reading the runs"),
        )
        self._chosen: list[str] = []
        self._leading: list[str] = []
        self._heat = Card(
            session,
            "What drives each output? Click one to open it",
            "A total Sobol index is the share of an output's variance that an input causes, alone "
            "or with others. A curve's is over all its positions. Inputs that depend on each other "
            "each show their whole group's. At the right is the trust in each model. "
            + VERDICT_MEANING,
            self._plot.figure,
            lines=1,
        )
        corner = CORNER | {"top": "6px", "max-width": "45%"}
        choice = several_select("Choose the axes", margin=0, styles=corner)
        self._choice = Control(choice, self._choose)
        self._parallel = Card(
            session,
            "The runs on parallel axes",
            "Each line is one run, through its value of each input and then, on the thick axes, of "
            "each output. Drag a box to select the lines that cross it, or click one. Of many "
            "inputs, those that matter most are shown.",
            self._axes.figure,
            choice,
            lines=2,
        )
        self._grid = grid(self._heat.layout, self._parallel.layout, columns="1fr", margin=8)
        self._none = Text("These are gradients alone, so there are no outputs.", margin=12)
        self.layout = pn.Column(self._none.pane, self._grid, sizing_mode="stretch_both")
        on_tap(self._plot.figure, lambda _, y: self._open(round(y)))
        link_selection(session, PLACE, self._axes)
        follow(session, PLACE, self._refresh, "study")
        self._heat.depend_on(self._found, self._draw, lambda: None)
        self._parallel.depend_on(self._lines, self._draw_lines, self._axes.clear)

    def _refresh(self) -> None:
        study = self._session.study
        analyses = [*map(study.analysis, study.outputs), *map(study.curve, study.curves)]
        self._none.pane.visible, self._grid.visible = not analyses, bool(analyses)
        if analyses:
            least, share = 130 + _ROW_PIXELS * len(analyses), min(len(analyses), 12) + 4
            rows = f"minmax({least}px, {share}fr) minmax(250px, 12fr)"
            self._grid.styles = self._grid.styles | {"grid-template-rows": rows}
            self._found.ask(analyses, partial(overview, analyses), cached=False)
            self._ask_for_lines()

    def _draw(self, found: Overview) -> str:
        self._plot.show(found.inputs, found.outputs, found.totals, found.trusts)
        if WAITING not in found.trusts:
            peaks = np.nan_to_num(found.totals).max(axis=0)
            self._leading = [found.inputs[k] for k in np.argsort(-peaks, kind="stable")]
            self._ask_for_lines()
        return found.describe()

    def _open(self, row: int) -> None:
        session, found = self._session, self._found.value
        if found and 0 <= row < len(found.outputs):
            if (name := found.outputs[row]) in session.study.curves:
                session.look(tab="curves", curve=name)
            else:
                session.choose_output(name)
                session.look(tab="one")

    def _choose(self, names: list[str]) -> None:
        self._chosen = list(names)
        self._ask_for_lines()

    def _ask_for_lines(self) -> None:
        study = self._session.study
        columns = study.inputs + study.outputs
        self._chosen = [name for name in self._chosen if name in columns]
        self._choice.show(self._chosen, options=columns)
        inputs = [name for name in self._leading if name in study.inputs] or study.inputs
        outputs = list(dict.fromkeys([str(study.output), *study.outputs]))
        wanted = self._chosen or [*inputs[:_MOST_INPUTS], *outputs[:_MOST_OUTPUTS]]
        names = [name for name in columns if name in wanted]
        request = study.dataset, names, study.document.settings.failed
        self._lines.ask(request, partial(on_parallel_axes, *request), cached=False, keep=True)

    def _draw_lines(self, lines: tuple) -> str:
        (dataset, names, _), (rows, heights, ends) = self._lines.request, lines
        sentence = self._axes.show(rows, names, heights, ends, len({*names} & {*dataset.inputs}))
        return f"{sentence} Drag a box to select runs in every plot."
