"""The cards that show how the runs stand against the objective, and how each batch turned out."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ridge_explorer.plots.design.loop import FrontPlot, OutcomePlot, ProgressPlot
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.outcomes import Outcomes, outcomes
from ridge_explorer.study.standing import Standing, standing
from ridge_explorer.ui.design.design_list import digits_for, interval_text
from ridge_explorer.ui.design.question import PAGE, Question
from ridge_explorer.ui.lists import RowTable
from ridge_explorer.ui.parts import Card, box, heading
from ridge_explorer.ui.wiring import Control, corner_select, link_selection

_FEASIBLE = (
    "Dots are runs that meet the constraints and hold the locked and frozen inputs, and rings are "
    "runs that do not."
)
_LATEST, _ALL = -1, 0
_LISTED, _MOST_OUTPUTS = 200, 20


class _StandingCard:
    """Shown while the study has `n_objectives` objectives."""

    n_objectives: int

    def __init__(
        self, question: Question, plot: ProgressPlot | FrontPlot, title: str, meaning: str
    ) -> None:
        self._question, session = question, question.session
        card = Card(session, title, f"{_FEASIBLE} {meaning}", plot.figure, lines=2)
        link_selection(session, PAGE, plot.runs)
        self.layout, self._standing = card.layout, session.result("Ranking the runs")
        card.depend_on(self._standing, self._show, plot.clear)

    def refresh(self, wanted: bool = True) -> None:
        search = self._question.review.search
        self.layout.visible = wanted and self.n_objectives == 1 + bool(search.objective.second)
        if self.layout.visible:
            request = search.objective, search.document.frozen, search.main
            self._standing.ask(request, partial(standing, search), keep=True)
        else:
            self._standing.clear()

    def _show(self, found: Standing) -> str:
        self._draw(found)
        return found.sentence + " Rings are not feasible." * bool(
            (found.done > found.feasible).any()
        )

    def _draw(self, found: Standing) -> None:
        raise NotImplementedError


class ProgressCard(_StandingCard):
    n_objectives = 1

    def __init__(self, question: Question) -> None:
        self._plot = ProgressPlot(f"{question.key}-progress")
        meaning = (
            "The line is the best feasible value after each run. Crosses along the top are failed "
            "runs, and upright lines divide the batches."
        )
        super().__init__(question, self._plot, "The best run so far", meaning)

    def _draw(self, found: Standing) -> None:
        masks, ends = (found.done, found.feasible, found.failed), found.batch_ends
        values, so_far = found.values[:, 0], found.best_so_far
        self._plot.show(values, so_far, masks, ends, found.labels, found.headings[0])


class FrontCard(_StandingCard):
    n_objectives = 2

    def __init__(self, question: Question, diamonds: str) -> None:
        self._plot = FrontPlot(f"{question.key}-front")
        meaning = (
            "Squares are the feasible runs that no other beats in both objectives. "
            f"Diamonds are {diamonds}."
        )
        super().__init__(question, self._plot, "The Pareto front", meaning)

    def mark(self, designs: Sequence[Design]) -> None:
        self.refresh()
        if second := self._question.review.objective.second:
            pair = self._question.session.output, second.output
            known = (d.predictions for d in designs if d.predictions.keys() >= {*pair})
            self._plot.mark(np.array([[said[name][0] for name in pair] for said in known]))

    def _draw(self, found: Standing) -> None:
        masks = found.done, found.feasible
        self._plot.show(found.values, masks, found.best, found.labels, found.headings)


class OutcomeCards:
    """One batch as a `plot` and a `table`: the latest, until another is chosen."""

    def __init__(self, question: Question) -> None:
        self._question, self._plot, self._table = question, OutcomePlot(), RowTable(pick=self._pick)
        self._batch = Control(corner_select(110), lambda _: self.mark())
        self._rows: list[int] = []
        self._shown: object = None
        self.plot = Card(
            question.session,
            "Predicted against actual",
            "What was predicted for each run when it was proposed, or else just before it was "
            "added, with 90% intervals. Rings are the runs of other batches.",
            self._plot.figure,
            self._batch.widget,
            lines=2,
        )
        self.table = box(heading("The added runs"), self._table)
        link_selection(question.session, PAGE, self._plot.runs)

    def mark(self) -> None:
        search, selection = self._question.review.search, self._question.session.selection
        document, named = search.document, list(search.analyses)
        if self._shown != (now := (document.tested, search.main, named, self._batch.widget.value)):
            self._shown = now
            self._draw(outcomes(document, named))
        self._table.chosen = [k for k, row in enumerate(self._rows) if row in selection]

    def _draw(self, every: Outcomes) -> None:
        analysis, batches = self._question.session.analysis, np.unique(every.batches).tolist()
        labels, output = analysis.dataset.labels, str(analysis.output)
        options = {"Latest batch": _LATEST, "All batches": _ALL}
        options |= {f"Batch {k}": k for k in batches[::-1]}
        choice = self._batch.widget.value
        choice = choice if choice in options.values() else _LATEST
        self._batch.show(choice, options=options, visible=len(batches) > 1)
        batch = max(batches, default=None) if choice == _LATEST else choice or None
        shown = every.of_batch(batch)
        chosen = np.isin(every.rows, shown.rows)
        self._plot.show(every.rows, every.numbers[output], chosen, labels, analysis.heading)
        which = f"Batch {batch}" if batch else "All batches"
        self.plot.say(f"{which}: {shown.describe(output)}")
        self.plot.layout.visible = self.table.visible = bool(batches)
        self._rows = shown.rows[-_LISTED:].tolist()
        numbers = {n: found[-_LISTED:] for n, found in list(shown.numbers.items())[:_MOST_OUTPUTS]}
        self._table.fill(
            ["Run", *(text for name in numbers for text in (name, f"Predicted {name}"))],
            (
                [labels[row], *(cell for found in numbers.values() for cell in _cells(*found[k]))]
                for k, row in enumerate(self._rows)
            ),
        )

    def _pick(self, position: int, _: bool) -> None:
        self._question.session.selection = (self._rows[position],)


def _cells(actual: float, *prediction: float) -> tuple[str, str]:
    said = interval_text(None if np.isnan(prediction[0]) else prediction)
    return "failed" if np.isnan(actual) else f"{actual:.{digits_for(*prediction[1:])}g}", said
