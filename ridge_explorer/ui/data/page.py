"""Data: from the user's files to runs that can be trusted."""

import numpy as np
import panel as pn

from ridge_explorer.data.colouring import colouring
from ridge_explorer.plots.inputs import InputsPlot
from ridge_explorer.plots.runs import SELECTING
from ridge_explorer.ridge.shadow import MOST_SHOWN
from ridge_explorer.state.session import Session
from ridge_explorer.ui.data.checks import ChecksCard
from ridge_explorer.ui.data.columns import ColumnsCard
from ridge_explorer.ui.data.sources import SourceControls
from ridge_explorer.ui.parts import CORNER, Card, grid, toolbar
from ridge_explorer.ui.wiring import Control, button, follow, leave_out, link_selection, name_select


class DataPage:
    def __init__(self, session: Session) -> None:
        self._session, self._plot = session, InputsPlot()
        self._axes = [
            Control(name_select(label, 110, 230), lambda _: self._draw())
            for label in ("Across", "Up")
        ]
        leave = button(
            "Leave out selected",
            lambda: leave_out(session, session.selection),
            variant="text",
            margin=0,
            styles=CORNER,
        )
        axes = toolbar(*(axis.widget for axis in self._axes))
        # Or the plot would cover the lists for a moment after they are drawn.
        axes.styles = axes.styles | {"min-height": "55px"}
        self._card = Card(
            session,
            "Where the runs are",
            "Every run at two of its inputs, in your own units. Failures that gather in one corner "
            f"say where the simulation breaks down. {SELECTING}",
            self._plot.figure,
            axes,
            leave,
            lines=1,
        )
        link_selection(session, "data", self._plot.runs["used"])
        follow(session, "data", self._choose_axes, "analysis")
        follow(
            session, "data", lambda: setattr(leave, "disabled", not session.selection), "selection"
        )
        right = grid(
            ChecksCard(session).layout,
            self._card.layout,
            columns="1fr",
            rows="minmax(200px, 1fr) minmax(240px, 1fr)",
            margin=0,
        )
        self.layout = pn.Column(
            SourceControls(session).layout,
            grid(ColumnsCard(session).layout, right, columns="3fr 2fr"),
            sizing_mode="stretch_both",
        )

    def _choose_axes(self) -> None:
        dataset = self._session.study.dataset
        names = dataset.named("input") or dataset.named("gradient")
        for k, axis in enumerate(self._axes):
            chosen = axis.widget.value
            axis.show(chosen if chosen in names else names[min(k, len(names) - 1)], options=names)
        self._draw()

    def _draw(self) -> None:
        study = self._session.study
        table, runs = study.dataset.table, study.analysis().runs
        x, y = (table[axis.widget.value] for axis in self._axes)
        value = table[runs.output].values if runs.output else np.full(table.n_rows, np.nan)
        left_out = np.array(study.dataset.left_out_rows, dtype=np.intp)
        rows = {"used": runs.rows, "left out": left_out, "failed": runs.failed_rows}
        everything = np.arange(table.n_rows)
        across, up = (colouring(c, study.dataset.heading(c.name), everything) for c in (x, y))
        self._plot.show(rows, study.dataset.labels, across, up, value)
        thinned = " Thinned, extremes kept." * (len(runs.rows) > MOST_SHOWN)
        self._card.say(
            f"A run is ● if it is used, × if it failed and □ if it is left out.{thinned}"
        )
