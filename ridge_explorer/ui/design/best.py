"""What is best? One output's optimum, or the Pareto front of two, under constraints."""

from collections.abc import Callable
from functools import partial

import numpy as np
import panel as pn

from ridge_explorer.design.goal import Goal
from ridge_explorer.design.region import zonotope
from ridge_explorer.design.space import Space
from ridge_explorer.design.trade_off import feasible_region, principal_angles
from ridge_explorer.numerics.arrays import Array, Mask
from ridge_explorer.plots.canvas import label_axes
from ridge_explorer.plots.design.optimum import FeasiblePlot, TradeOffPlot
from ridge_explorer.plots.tables import table_html
from ridge_explorer.state.screen import Answer
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.designs import Search
from ridge_explorer.study.front import predicted_front
from ridge_explorer.study.probability import probability, scatter_around
from ridge_explorer.study.standing import best_sentence
from ridge_explorer.ui.design.cards import ShapeCard, row
from ridge_explorer.ui.design.design_list import DesignList, digits_for, prediction_texts
from ridge_explorer.ui.design.loop_cards import FrontCard, ProgressCard
from ridge_explorer.ui.design.objective import Locks, ObjectiveFields
from ridge_explorer.ui.design.question import PAGE, Question
from ridge_explorer.ui.design.review import Review
from ridge_explorer.ui.parts import Card, box, grid, heading, markup, toolbar
from ridge_explorer.ui.wiring import button, link_selection

_ANGLES = 4
_NO_TOLERANCES = "A yield needs tolerances. Type them under Will it hold?"


class Best(Question):
    key, title = "best", "What is best?"
    leads = True

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        session = self.session
        self._fields, self._locks = ObjectiveFields(self), Locks(self)
        self._shape = ShapeCard(self)
        self._list, self._angles = DesignList(self, "The optimum"), markup()
        self._front = FrontCard(self, "the designs on the front that the models predict")
        self._progress = ProgressCard(self)
        self._trade_plot, self._region_plot = TradeOffPlot(), FeasiblePlot()
        self._trade = Card(
            session,
            "The trade-off",
            "The line is the best that the models promise as the first constraint's limit "
            "(dashed) moves. A Pareto run is one that no other real run beats in both outputs.",
            self._trade_plot.figure,
            lines=2,
        )
        self._region = Card(
            session,
            "The feasible region",
            "Random designs inside the bounds, by whether the models say that they meet the "
            "constraints. Dashes outline the attainable range; a star is an optimum.",
            self._region_plot.figure,
            lines=2,
        )
        link_selection(session, PAGE, self._trade_plot.runs)
        meaning = (
            "Angles between this output's leading directions and another's. Near 0° the two move "
            "together; near 90° one can be changed without the other. The subspaces' angles are "
            "between the spans of up to four directions of each, smallest first."
        )
        self._geometry = box(
            heading("Angles between outputs", meaning), self._angles, styles={"overflow": "auto"}
        )
        below = row(self._list.layout, self._geometry)
        self._list.layout.styles = self._list.layout.styles | {"flex": "2.03 1 0"}
        optimise = button("Find the optimum", self.optimise, variant="contained")
        self.layout = pn.Column(
            toolbar(*self._fields.widgets, self._locks.widget, self._fields.min_yield, optimise),
            pn.Row(self._fields.constraints, self._locks.values, sizing_mode="stretch_width"),
            grid(
                row(
                    self._progress.layout,
                    self._front.layout,
                    self._trade.layout,
                    self._region.layout,
                    self._shape.layout,
                ),
                below,
                columns="1fr",
                rows="minmax(190px, 1fr) clamp(165px, 24vh, 230px)",
            ),
            sizing_mode="stretch_both",
        )
        self.finds_designs("Optimising")
        self._feasible = review.result("Sampling the feasible region")
        self._curve = review.result("Tracing the trade-off")
        self._feasible.watch(self._show_region)
        self._curve.watch(self._show_trade_off)

    def draw(self) -> None:
        self._shape.draw()

    def mark(self) -> None:
        answer = self.answer
        if not self._lacks_tolerances:
            self.suggest(self._work())
        self._list.show(self.designs)
        self._fields.mark()
        self._locks.mark()
        self._show_angles()
        self._front.mark(self.designs)
        traded = bool(answer and self._trades(answer)) and not self.review.objective.second
        self._progress.refresh(wanted=not traded)
        self._trade.layout.visible, self._region.layout.visible = (
            traded,
            bool(answer and answer.objective.constraints),
        )
        if answer and answer.objective.second:
            chosen = self._list.chosen or answer.designs[0]
            self._shape.show(self.sliders_at(chosen), "The chosen design")
        else:
            self._shape.show(self.sliders_at(answer.designs[0]) if answer else None, "The optimum")
        if answer:
            self._explain(answer)
        else:
            self._feasible.clear()
            self._curve.clear()
        self._say()

    def optimise(self) -> None:
        if self._lacks_tolerances:
            self.session.tell(_NO_TOLERANCES)
        else:
            self.find(self._work())

    @property
    def _lacks_tolerances(self) -> bool:
        return bool(self.review.objective.min_yield) and not self.review.search.tolerances

    def _work(self) -> Callable[[], list[Design]]:
        search = self.review.search
        if second := search.objective.second:
            return partial(predicted_front, self.session.study, search.objective, second)
        return search.optimum

    def _say(self) -> None:
        if not (answer := self.answer):
            self._list.say(_NO_TOLERANCES if self._lacks_tolerances else self.finding.message)
            return
        changed = answer.objective != self.review.objective
        stale = "⚠ The objective has changed. Press Find the optimum. " * changed
        self._list.say(stale + (self._feasible.value[0] if self._feasible.value else ""))

    def _show_angles(self) -> None:
        (main, *others), rows = self.review.analyses, []
        for other in (a for a in others if a.runs.domain == main.runs.domain):
            mine, theirs = (a.response.directions[:, :_ANGLES] for a in (main, other))
            (first,) = principal_angles(mine[:, :1], theirs[:, :1])
            angles = ", ".join(f"{angle:.0f}°" for angle in principal_angles(mine, theirs))
            rows.append((other.output, f"{first:.0f}°", angles))
        header = ["Against", "First directions", "Subspaces"]
        self._angles.object, self._geometry.visible = table_html(header, rows), bool(rows)

    def _explain(self, answer: Answer) -> None:
        search = self.session.study.search(answer.objective)
        traded = self._trades(answer)
        request = answer, (search.tolerances, search.document.frozen, *search.analyses.values())

        def sample() -> tuple[str, Goal, Array, Mask]:
            goal = search.goal
            designs, feasible = feasible_region(goal, search.domain, 1500, search.main.seed)
            return _against_runs(search, answer, traded), goal, designs, feasible

        self._feasible.ask(request, sample, cached=False)
        if traded:
            self._curve.ask((answer, request[1][1:]), search.trade_off, cached=False)

    def _trades(self, answer: Answer) -> bool:
        """Whether there is a constraint on another output, whose cost can be traced."""
        objective = self.session.study.search(answer.objective).objective
        first = [constraint.output for constraint in objective.constraints[:1]]
        return not objective.second and first not in ([], [self.session.output])

    def _show_region(self) -> None:
        if self._feasible.value is None:
            self._region_plot.clear()
            self._region.say(self._feasible.message)
            return
        (_, goal, designs, feasible), (answer, _) = self._feasible.value, self._feasible.request
        plane, analysis = self.map.plane.copy(), self.map.analysis
        labels = [f"Direction 1 of {analysis.output}", "Direction 2"]
        if len(goal.responses) > 1:
            plane[:, 1] = goal.responses[1].directions[:, 0]
            labels[1] = f"Direction 1 of {goal.responses[1].label}"
        corners = zonotope(plane, *Space(self.map.domain, goal.locked).box)
        best = analysis.normalise([design.inputs for design in answer.designs]) @ plane
        self._region_plot.show(designs @ plane, feasible, corners, best)
        label_axes(self._region_plot.figure, *labels)
        share = f"{feasible.mean():.1%} of {len(feasible):,} random designs (dots) are feasible."
        self._region.say(share)
        self._say()

    def _show_trade_off(self) -> None:
        if self._curve.value is None:
            self._trade_plot.clear()
            self._trade.say(self._curve.message)
            return
        (answer, _), dataset = self._curve.request, self.map.analysis.dataset
        first, predictions = answer.objective.constraints[0], answer.designs[0].predictions
        pair = first.output, str(self.map.analysis.output)
        titles = [dataset.heading(name) for name in pair]
        self._trade.say(self._trade_plot.show(self._curve.value, dataset.labels, titles))
        self._trade_plot.mark(first.value, np.array([predictions[name][0] for name in pair]))


def _yield(search: Search, answer: Answer) -> str:
    if not (search.conditions and search.tolerances.keys() & set(search.domain.names)):
        return ""
    scatter = scatter_around(search.main, answer.designs[0].inputs, search.tolerances)
    return f"Its yield is {probability(search.conditions, scatter)}"


def _at_an_edge(value: float, lower: float, upper: float) -> str:
    """A prediction on the output's floor or ceiling can only err one way."""
    if (value == lower) == (value == upper):
        return ""
    edge, far = ("floor", upper) if value == lower else ("ceiling", lower)
    return f", the model's {edge}; a real run could give {far:.{digits_for(lower, upper)}g}"


def _against_runs(search: Search, answer: Answer, best_run: bool) -> str:
    """With `best_run` it names the best real run, which otherwise has a card of its own."""

    def span(output: object) -> str:
        ends = (answer.designs[k].predictions[str(output)] for k in (0, -1))
        return " to ".join(dict.fromkeys(prediction_texts(*end)[0] for end in ends))

    main, second = search.main.output, search.objective.second
    if not second:
        edge = _at_an_edge(*answer.designs[0].predictions[str(main)])
        predicted = f"Predicted {main} is {span(main)}{edge}. {_yield(search, answer)}".strip()
    elif len(answer.designs) == 1:
        predicted = f"The models see no conflict: one design is best in {main} and {second.output}."
    else:
        predicted = (
            f"No design is best in both. Along the predicted front, {main} goes from {span(main)} "
            f"as {second.output} goes from {span(second.output)}."
        )
    sentences = [predicted, best_sentence(search) if best_run else ""]
    if not len(search.best_runs()):
        sentences.append("Check the prediction with a new run.")
    values = search.document.dataset.table[str(main)].values[search.main.runs.rows]
    if min(design.predictions[str(main)][0] for design in answer.designs) < 0 < values.min():
        sentences.append("⚠ No run is below zero. If none can be, turn on Logarithm under Data.")
    return " ".join(filter(None, sentences))
