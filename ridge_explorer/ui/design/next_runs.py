"""What should we run next? A batch to simulate, and how its results compare."""

from functools import partial

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.plots.design.statistics import OutcomePlot
from ridge_explorer.state.opening import add_runs
from ridge_explorer.state.screen import Answer
from ridge_explorer.study import edits
from ridge_explorer.ui.design.cards import MapCards, row
from ridge_explorer.ui.design.design_list import DesignList, interval_text
from ridge_explorer.ui.design.fields import count_field
from ridge_explorer.ui.design.objective import Locks, ObjectiveFields
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.lists import RowTable
from ridge_explorer.ui.parts import Card, box, grid, heading, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, upload_button

_IMPROVE, _OPTIMISE = "Improve the model", "Reach the optimum"
_HEDGED = " Steps from real runs allow for the error there, so some may seem to miss a constraint."


class NextRuns(Question):
    key, title = "next", "What should we run next?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._maps = MapCards(self, "Diamonds are proposed.")
        self._list = DesignList(self, "Proposed runs")
        self._fields, self._locks = ObjectiveFields(self), Locks(self)
        self._count = count_field("Runs")
        self._purpose = mui.Select(label="To", options=[_IMPROVE, _OPTIMISE], width=190, **SMALL)
        self._purpose.value = _OPTIMISE if review.objective.constraints else _IMPROVE
        Control(self._purpose, lambda _: self.mark())
        self._rows: list[int] = []
        self._shown: object = None
        self._plot, self._table = OutcomePlot(), RowTable(pick=self._pick)
        self._card = Card(
            self.session,
            "Predicted against actual",
            "What the model said of the added runs before it saw them, with 90% intervals.",
            self._plot.figure,
            lines=2,
        )
        self._results = box(heading("The added runs"), self._table)
        self.layout = pn.Column(
            toolbar(
                self._purpose,
                *self._fields.widgets,
                self._locks.widget,
                self._count,
                button("Propose runs", self.propose, variant="contained"),
                upload_button("Add runs", partial(add_runs, self.session)),
            ),
            pn.Row(self._fields.constraints, self._locks.values, sizing_mode="stretch_width"),
            grid(
                row(self._maps.line.layout, self._maps.plane.layout, self._card.layout),
                row(self._list.layout, self._results),
                columns="1fr",
                rows="minmax(250px, 5fr) minmax(200px, 4fr)",
            ),
            sizing_mode="stretch_both",
        )
        self.finds_designs("Proposing runs")

    def draw(self) -> None:
        self._maps.draw()

    def mark(self) -> None:
        proposed = self.session.study.document.proposed
        self._maps.mark(proposed)
        self._locks.mark()
        self._fields.mark()
        optimising = self._purpose.value == _OPTIMISE
        for widget in self._fields.widgets:
            widget.visible = optimising
        constrained = optimising and bool(self.review.objective.constraints)
        self._fields.constraints.visible = constrained
        self._list.show(proposed)
        advice = "Download these, run them, then add the results." + _HEDGED * constrained
        prompt = advice if proposed else "Choose a purpose, then press Propose runs."
        self._list.say(self.finding.message or prompt)
        self._show_outcomes()

    def propose(self) -> None:
        search, optimising = self.review.search, self._purpose.value == _OPTIMISE
        self.find(
            partial(
                search.runs_towards if optimising else search.runs_to_improve, self._count.value
            )
        )

    def found(self, answer: Answer) -> None:
        self.session.edit("Propose runs", edits.propose, answer.designs)

    def _show_outcomes(self) -> None:
        document, analysis = self.session.study.document, self.map.analysis
        if self._shown == (document.tested, analysis):
            return
        self._shown, dataset, output = (
            (document.tested, analysis),
            document.dataset,
            str(analysis.output),
        )
        last = dataset.batches[-1].ids
        tested = [run for run in document.tested if output in run.predictions and run.id in last]
        self._rows = [int(np.argmax(dataset.ids == run.id)) for run in tested]
        self._results.visible = bool(tested)
        if not tested:
            self._plot.show(np.empty(0), analysis.heading)
            self._card.say("Add a file of results to compare them with what was predicted.")
            return
        outputs = [name for name in tested[0].predictions if name in dataset.outputs]
        actual = dataset.table.matrix(outputs, np.array(self._rows))
        actual[actual == document.settings.failed] = np.nan
        predicted = [run.predictions[output] for run in tested]
        found = np.column_stack([actual[:, outputs.index(output)], predicted])
        self._plot.show(found, analysis.heading)
        values, _, lower, upper = found[np.isfinite(found[:, 0])].T
        inside, failed = np.sum((lower <= values) & (values <= upper)), len(found) - len(values)
        self._card.say(
            f"{inside:,} of {len(values):,} added runs fell inside their 90% intervals."
            + f" {failed:,} failed." * bool(failed)
        )
        header = [text for name in outputs for text in (name, f"Predicted {name}")]
        texts = [[interval_text(run.predictions.get(name)) for name in outputs] for run in tested]
        rows = (
            [run.label, *(cell for pair in zip(results, said, strict=True) for cell in pair)]
            for run, results, said in zip(tested, actual, texts, strict=True)
        )
        self._table.fill(["Run", *header], rows)

    def _pick(self, position: int, _: bool) -> None:
        self._table.chosen = [position]
        self.session.selection = (self._rows[position],)
