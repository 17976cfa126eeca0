"""What should we run next? A batch to simulate, and how the search is going."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import panel as pn
import panel_material_ui as mui

from ridge_explorer.errors import InputError
from ridge_explorer.state.opening import add_runs
from ridge_explorer.state.screen import Answer
from ridge_explorer.study import batches, built_in
from ridge_explorer.study.decisions import Design, Objective
from ridge_explorer.study.designs import Search
from ridge_explorer.study.maps import DesignMap
from ridge_explorer.study.study import Study
from ridge_explorer.ui.design.cards import MapCards, row
from ridge_explorer.ui.design.design_list import DesignList
from ridge_explorer.ui.design.fields import count_field
from ridge_explorer.ui.design.loop_cards import FrontCard, OutcomeCards, ProgressCard
from ridge_explorer.ui.design.objective import Locks, ObjectiveFields
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.parts import Text, grid, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, upload_button

_IMPROVE, _OPTIMISE = "Improve the model", "Reach the optimum"


class NextRuns(Question):
    key, title = "next", "What should we run next?"

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self._maps = MapCards(self, "Diamonds are proposed.")
        self._progress = ProgressCard(self)
        self._front = FrontCard(self, "the pending runs, as they were predicted")
        self._outcomes = OutcomeCards(self)
        self._discard_one = button("Discard", self._discard)
        self._discard_all = button("Discard all", partial(self._discard, every=True))
        self._list = DesignList(self, "Proposed runs", more=[self._discard_one, self._discard_all])
        self._fields, self._locks = ObjectiveFields(self), Locks(self)
        self._count = count_field("Runs")
        select = mui.Select(label="To", options=[_IMPROVE, _OPTIMISE], width=190, **SMALL)
        self._purpose, self._chosen = Control(select, self._choose), ""
        Control(self._count, lambda _: self.mark())
        self._run = button("Run the batch", self.run, variant="contained")
        self._add = upload_button("Add runs", partial(add_runs, self.session))
        self._advice = Text(margin=(0, 12, 4, 12), min_height=17)
        self._outlook = review.result("Judging whether another batch will pay")
        self._outlook.watch(self._advise)
        self._preview = review.result("Choosing runs")
        self._preview.param.watch(lambda _: self._show_runs(), "status")
        below = row(self._list.layout, self._outcomes.plot.layout, self._outcomes.table)
        self._list.layout.styles = self._list.layout.styles | {"flex": "1.7 1 0"}
        self.layout = pn.Column(
            toolbar(
                select,
                *self._fields.widgets,
                self._locks.widget,
                self._fields.min_yield,
                self._count,
                button("Propose runs", self.propose, variant="contained"),
                self._run,
                self._add,
            ),
            pn.Row(self._fields.constraints, self._locks.values, sizing_mode="stretch_width"),
            self._advice.pane,
            grid(
                row(
                    self._progress.layout,
                    self._front.layout,
                    self._maps.line.layout,
                    self._maps.plane.layout,
                ),
                below,
                columns="1fr",
                rows="minmax(205px, 1fr)",
            ),
            sizing_mode="stretch_both",
        )
        self.finds_designs("Proposing runs")

    @property
    def _optimising(self) -> bool:
        """Until the user chooses, the purpose is the one that the study shows signs of."""
        search, document = self.review.search, self.session.study.document
        if self._chosen:
            return self._chosen == _OPTIMISE
        made_for_it = (
            run.label.startswith(search.label) for run in document.proposed + document.tested
        )
        return search.objective != Objective(locked=search.objective.locked) or any(made_for_it)

    def draw(self) -> None:
        self._maps.draw()

    def mark(self) -> None:
        study, optimising = self.session.study, self._optimising
        self._purpose.show(_OPTIMISE if optimising else _IMPROVE)
        self._locks.mark()
        self._fields.mark(shown=optimising, near_runs=False)
        self._fields.min_yield.visible = optimising and bool(self.review.objective.min_yield)
        self._progress.refresh()
        self._outcomes.mark()
        self._run.visible = bool(built_in.model_of(study.dataset))
        self._add.visible = not self._run.visible
        self._ask_for_preview()
        self._show_runs()
        self._ask_outlook()

    def _ask_for_preview(self) -> None:
        """While no run is pending, the list shows those that Propose runs would add."""
        search = self.review.search
        if search.document.proposed:
            self._preview.clear()
            return
        stated = self._optimising, self._count.value, search.objective, search.document.frozen
        request = *stated, search.tolerances, *search.analyses.values()
        self._preview.ask(request, partial(self._proposer(), search), cached=False)

    def _show_runs(self) -> None:
        if not (self.review.ready and self.map is self.review.map.value):
            return
        pending = self.session.study.document.proposed
        runs = pending or self._preview.value or ()
        self._maps.mark(runs)
        self._front.mark(runs)
        self._list.show(runs)
        self._discard_one.disabled = not (pending and self._list.chosen)
        self._discard_all.disabled = not pending
        self._list.say(self.finding.message or self._preview.message or self._prompt(len(pending)))

    def propose(self) -> None:
        shown, propose, search = self._preview.value, self._proposer(), self.review.search
        self.find(lambda: shown or propose(search))

    def found(self, answer: Answer) -> None:
        self.session.edit("Propose runs", batches.add_proposals, answer.designs)

    def run(self) -> None:
        """Run the built-in model on the pending runs, after proposing some if there are none."""
        session, propose = self.session, self._proposer()

        def revise(study: Study) -> Study:
            if not study.document.proposed:
                search = study.search(study.document.asked(study.output).objective)
                study = study.apply(batches.add_proposals, propose(search))
            longer = study.with_runs(built_in.run_proposed(study.document, session.executor))
            DesignMap.of(longer.analysis())  # So that the plots are not blank while it is fitted.
            return longer

        session.revise("Run the batch", revise, slow=True)

    def _proposer(self) -> Callable[[Search], list[Design]]:
        method = Search.runs_towards if self._optimising else Search.runs_to_improve
        count = self._count.value

        def propose(search: Search) -> list[Design]:
            if designs := method(search, count):
                return designs
            raise InputError("Every design that the inputs allow has been run or is pending.")

        return propose

    def _choose(self, purpose: str) -> None:
        self._chosen = purpose
        self.mark()

    def _discard(self, every: bool = False) -> None:
        runs = self.session.study.document.proposed if every else [self._list.chosen]
        self.session.edit("Discard proposed runs", batches.discard, [r.id for r in runs if r])

    def _prompt(self, n_pending: int) -> str:
        if not n_pending:
            either = ", or Run the batch" if self._run.visible else ""
            return f"These are only suggested. Press Propose runs to keep them{either}."
        if self._run.visible:
            return f"{n_pending:,} pending. Press Run the batch to add the model's results."
        return f"{n_pending:,} pending. Download these, run them, then add the results."

    def _ask_outlook(self) -> None:
        """It is about the next batch, whether or not that has been proposed yet."""
        study, count = self.session.study.apply(replace, proposed=()), self._count.value
        if self._optimising:
            search = study.search(self.review.asked.objective)
            request = search.objective, study.document.frozen, search.main, count
            self._outlook.ask(request, lambda: search.outlook(count).describe(), cached=False)
        else:
            self._outlook.clear()

    def _advise(self) -> None:
        self._advice.say(self._outlook.value or self._outlook.message)
        self._advice.pane.visible = self._outlook.status != "idle"
