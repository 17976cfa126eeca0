"""Validate: how far to trust the surrogate, whether there is a ridge, and which inputs matter."""

import panel as pn

from ridge_explorer.plots.dimension import DimensionPlot
from ridge_explorer.plots.runs import SELECTING
from ridge_explorer.plots.validation import ValidationPlots
from ridge_explorer.state.session import Session
from ridge_explorer.study.held_out import held_out
from ridge_explorer.study.statements import model_sentence
from ridge_explorer.surrogate.held_out import HeldOut
from ridge_explorer.ui.attention import attention
from ridge_explorer.ui.parts import SHRINKS, VERDICT_MEANING, Card, Text, grid, toolbar
from ridge_explorer.ui.validate.inputs import InputCards
from ridge_explorer.ui.validate.orders import OrderCards
from ridge_explorer.ui.wiring import follow, link_selection, on_move, output_select

_BOLD = {"font-weight": "600"}


class ValidatePage:
    def __init__(self, session: Session) -> None:
        self._session, self._plots, self._curve = session, ValidationPlots(), DimensionPlot()
        self._trust = Text(meaning=VERDICT_MEANING, styles=_BOLD, css_classes=["verdict"])
        self._ridge, self._model = Text(styles=_BOLD), Text(margin=(2, 10, 6, 10))
        self._against = Card(
            session,
            "Can I trust the predictions?",
            "Each run is predicted by the surrogate, refitted without it. The error is the root "
            "mean square miss, and R² the share of the output's variance that is explained.",
            self._plots.against,
            lines=2,
        )
        self._dimension = Card(
            session,
            "Is there a ridge? Drag the line to choose n",
            "The held-out R² of the best ridge of n directions. There is a ridge if the curve is "
            "high after a few. The line is the same n as on Explore.",
            self._curve.figure,
            lines=2,
        )
        self._along = Card(
            session,
            "Shadow along the model's first direction",
            "Every run's output against the surrogate's leading direction, which takes the "
            "logarithm of an input where that predicts better.",
            self._plots.along,
            lines=2,
        )
        self._residuals = Card(
            session,
            "Residuals",
            "What each held-out prediction missed by. A fan or a bend shows where the surrogate is "
            f"weaker. {SELECTING}",
            self._plots.residuals,
            lines=2,
        )
        link_selection(session, "validate", self._plots.runs)
        on_move(self._curve.divider, lambda n: session.look(dimension=n))
        self._judged = session.result("Fitting the model and validating it on held-out runs")
        self._judged.watch(self._show)
        follow(session, "validate", self._refresh, "analysis")
        follow(session, "validate", self._mark, "view")
        inputs, orders = InputCards(session), OrderCards(session, self._judged)
        cards = (
            *(self._against, self._dimension, inputs.indices),
            *(inputs.shapley, self._residuals, self._along, inputs.effects),
            *(orders.learning, orders.errors, inputs.pairs),
        )
        self._answers = pn.Column(
            *(self._trust.pane, self._ridge.pane, self._model.pane, orders.flag.pane),
            grid(*(c.layout for c in cards), columns="1fr 1fr 1fr", rows="minmax(270px, 1fr)"),
            sizing_mode="stretch_both",
            styles=SHRINKS,
        )
        self.layout = pn.Column(
            toolbar(output_select(session, "validate"), *orders.controls),
            attention(session, "validate"),
            self._answers,
            sizing_mode="stretch_both",
        )
        follow(session, "validate", self._wait_for_roles, "study")

    def _wait_for_roles(self) -> None:
        self._answers.visible = not self._session.study.dataset.warnings

    def _refresh(self) -> None:
        analysis, executor = self._session.analysis, self._session.executor

        def judge() -> tuple[HeldOut, str]:
            analysis.validation(executor)
            return held_out(analysis), model_sentence(analysis)

        self._judged.ask(analysis, judge)

    def _show(self) -> None:
        cards = self._against, self._along, self._residuals
        if self._judged.value is None:
            self._plots.runs.clear()
            self._curve.clear()
            self._trust.say(self._judged.message)
            for text in self._ridge, self._model, self._dimension, *cards:
                text.say("")
            return
        held, model = self._judged.value
        self._trust.say(held.validation.trust_sentence(held.output))
        self._ridge.say(self._curve.show(held.validation, held.output))
        self._model.say(model)
        for card, sentence in zip(cards, self._plots.show(held), strict=True):
            card.say(sentence)
        self._mark()

    def _mark(self) -> None:
        if self._judged.value:
            validation = self._judged.value[0].validation
            n = self._session.view.dimension or validation.suggested_dimension
            self._dimension.say(self._curve.mark(validation, n))
