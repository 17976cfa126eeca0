"""What should we run next? A batch to simulate, and how its results compare."""

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.design.next_runs import runs_to_improve, runs_towards
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.plots.design.statistics import OutcomePlot
from ridge_explorer.study.outcomes import Outcomes, appended
from ridge_explorer.study.sources import File
from ridge_explorer.ui.design.aim import AimFields, Locks
from ridge_explorer.ui.design.cards import MapCards, row
from ridge_explorer.ui.design.design_list import DesignList, interval_text
from ridge_explorer.ui.design.fields import count_field
from ridge_explorer.ui.design.question import Question, Review
from ridge_explorer.ui.lists import RowTable
from ridge_explorer.ui.parts import Card, box, grid, heading, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, upload_button

_IMPROVE, _OPTIMISE = "Improve the model", "Reach the optimum"
_HEDGED = " Steps from real runs allow for the error there, so some may seem to miss a limit."
_LISTED = 200


class NextRuns(Question):
    key, title = "next", "What should we run next?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._maps = MapCards(self, "Diamonds are proposed.")
        self._list = DesignList(self, "Proposed runs")
        self._aim, self._locks, self._count = AimFields(self), Locks(self), count_field("Runs")
        self._purpose = mui.Select(label="To", options=[_IMPROVE, _OPTIMISE], width=190, **SMALL)
        self._purpose.value = _OPTIMISE if review.aim.limits else _IMPROVE
        Control(self._purpose, lambda _: self.mark())
        self._outcomes: Outcomes | None = None
        self._plot, self._table = OutcomePlot(), RowTable(pick=self._pick)
        self._card = Card(
            self.session,
            "Predicted against actual",
            "What the surrogate said of the appended runs before it saw them, with 90% intervals.",
            self._plot.figure,
            lines=2,
        )
        self._results = box(heading("The appended runs"), self._table)
        self.layout = pn.Column(
            toolbar(
                self._purpose,
                *self._aim.widgets,
                self._locks.widget,
                self._count,
                button("Propose runs", self._propose, variant="contained"),
                upload_button("Append results", self._append),
            ),
            pn.Row(self._aim.limits, self._locks.values, sizing_mode="stretch_width"),
            grid(
                row(self._maps.line.layout, self._maps.plane.layout, self._card.layout),
                row(self._list.layout, self._results),
                columns="1fr",
                rows="minmax(250px, 5fr) minmax(200px, 4fr)",
            ),
            sizing_mode="stretch_both",
        )

    def draw(self) -> None:
        self._maps.draw()
        self._show_outcomes()

    def mark(self) -> None:
        self._maps.mark(self.answers)
        self._locks.mark()
        self._aim.mark()
        optimising = self._purpose.value == _OPTIMISE
        for widget in self._aim.widgets:
            widget.visible = optimising
        self._aim.limits.visible = optimising and bool(self.review.aim.limits)
        if self._list.show(self.answers):
            hedged = optimising and self.review.aim.limits
            advice = "Download these, run them, then append the results." + (
                _HEDGED if hedged else ""
            )
            self._list.say(advice if self.answers else "Choose a purpose, then press Propose runs.")

    def _propose(self) -> None:
        bench, aim, count = self.bench, self.review.aim, self._count.value
        optimising = self._purpose.value == _OPTIMISE

        def find() -> Array:
            if optimising:
                return runs_towards(bench.goal(aim), bench.domain, count, seed=bench.seed)
            return runs_to_improve(
                bench.main, bench.domain, count, locked=bench.locked(aim), seed=bench.seed
            )

        label = aim.describe(bench.output) if optimising else "Fills a gap"
        self.propose("Proposing runs", label, find, self._list.say)

    def _append(self, files: list[File]) -> None:
        def adopt(outcomes: Outcomes) -> None:
            self._outcomes = outcomes
            self.session.change_dataset(outcomes.dataset)

        bench = self.bench
        self.review.ask(
            "Reading the results", lambda: appended(bench, files), adopt, self.session.tell
        )

    def _show_outcomes(self) -> None:
        bench, outcomes = self.bench, self._outcomes
        known = outcomes and outcomes.dataset.table is bench.study.dataset.table
        self._results.visible = bool(known and outcomes and bench.output in outcomes.by_output)
        if outcomes is None or not self._results.visible:
            self._plot.show(np.empty(0), bench.title())
            self._card.say("Append a file of results to compare them with what was predicted.")
            return
        found = outcomes.by_output[bench.output]
        self._plot.show(found, bench.title())
        actual, _, lower, upper = found[np.isfinite(found[:, 0])].T
        inside = np.sum((lower <= actual) & (actual <= upper))
        self._card.say(
            f"{inside:,} of {len(actual):,} appended runs fell inside their 90% intervals. "
            "The surrogates have been refitted with them."
        )
        header = [text for name in outcomes.by_output for text in (name, f"Predicted {name}")]
        columns = outcomes.by_output.values()
        rows = (
            [
                bench.study.dataset.labels[row],
                *(c for o in columns for c in (o[k, 0], interval_text(o[k, 1:]))),
            ]
            for k, row in enumerate(outcomes.rows[:_LISTED])
        )
        self._table.fill(["Run", *header], rows)

    def _pick(self, position: int, _: bool) -> None:
        if self._outcomes:
            self._table.chosen = [position]
            self.session.selection = (self._outcomes.rows[position],)
