"""Validate: how far to trust the surrogate, whether there is a ridge, and which inputs matter."""

import panel as pn

from ridge_explorer.numerics.arrays import standard_deviation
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
            "Each run is predicted by the surrogate, refitted without it. The typical miss is the "
            "root mean square of the dots' heights above or below the line.",
            self._plots.against,
            lines=2,
        )
        self._dimension = Card(
            session,
            "How many directions? Drag the line",
            "R² is the share of the output's variation that the best ridge of n directions "
            "explains. There is a ridge if it is high after a few. The line is Explore's n.",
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
        inputs = InputCards(session)
        orders = OrderCards(session, self._judged, inputs.found)
        cards = (
            *(self._against, self._dimension, inputs.indices),
            *(inputs.shapley, self._residuals, self._along, inputs.effects),
            *(inputs.pairs, orders.errors, orders.learning),
        )
        self._answers = pn.Column(
            *(self._trust.pane, self._ridge.pane, self._model.pane, orders.flag.pane),
            grid(*(c.layout for c in cards), columns="1fr 1fr 1fr", rows="minmax(260px, 1fr)"),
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
        if self._judged.value is None:
            cards = self._against, self._along, self._residuals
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
        _, along, residuals = self._plots.show(held)
        self._against.say(
            f"The dots are {len(held.rows):,} runs that the model was not fitted to. A perfect "
            "prediction lies on the dashed line."
        )
        self._along.say(along)
        self._residuals.say(residuals)
        self._mark()

    def _mark(self) -> None:
        if self._judged.value:
            held = self._judged.value[0]
            n = self._session.view.dimension or held.validation.suggested_dimension
            self._curve.mark(held.validation, n)
            self._dimension.say(_miss_with(held, n))


def _miss_with(held: HeldOut, dimension: int) -> str:
    validation, curve = held.validation, held.validation.r2_by_dimension
    n, miss = min(dimension, len(curve)), validation.rmse
    if validation.rmse_mean and curve[n - 1] != validation.r2:
        miss = float(standard_deviation(held.actual)) * (1 - curve[n - 1]) ** 0.5
    ends = " The curve ends there." * (n < dimension)
    return f"The best ridge of {n} direction{'s' * (n > 1)} typically misses by {miss:.3g}.{ends}"
