"""Validate: how far to trust the surrogate."""

import panel as pn

from ridge_explorer.plots.runs import SELECTING
from ridge_explorer.plots.validation import ValidationPlots
from ridge_explorer.state.session import Session
from ridge_explorer.surrogate.validation import THRESHOLDS
from ridge_explorer.ui.parts import VERDICT_MEANING, Card, Text, grid, toolbar
from ridge_explorer.ui.validate.forms import FormCards
from ridge_explorer.ui.wiring import follow, link_selection, output_select


class ValidatePage:
    def __init__(self, session: Session) -> None:
        self._session, self._plots = session, ValidationPlots()
        self._verdict = Text(
            meaning=VERDICT_MEANING,
            styles={"font-size": "16px", "font-weight": "600"},
            css_classes=["verdict"],
        )
        self._model = Text(margin=(2, 10, 6, 10))
        self._against = Card(
            session,
            "Predicted against actual",
            "Each run is predicted by a surrogate that was chosen and fitted without it. R² is the "
            "share of the output's variance that these predictions explain.",
            self._plots.against,
            lines=1,
        )
        self._residuals = Card(
            session,
            "Residuals",
            "What each held-out prediction missed by. A fan or a bend shows where the surrogate is "
            f"weaker than its interval says. {SELECTING}",
            self._plots.residuals,
            lines=1,
        )
        link_selection(session, "validate", self._plots.runs)
        self._judged = session.result("Fitting the surrogate without the held-out runs")
        self._judged.watch(self._show)
        follow(session, "validate", self._refresh, "analysis")
        forms = FormCards(session)
        self.layout = pn.Column(
            toolbar(output_select(session, "validate"), *forms.controls),
            self._verdict.pane,
            self._model.pane,
            grid(
                *(forms.errors.layout, forms.opinions, forms.learning.layout),
                grid(self._against.layout, self._residuals.layout, columns="1fr 1fr", margin=0),
                columns="1fr 1fr 1fr",
                rows="minmax(235px, 1fr)",
            ),
            sizing_mode="stretch_both",
        )
        self.layout[-1][-1].styles |= {"grid-column": "1 / -1"}

    def _refresh(self) -> None:
        analysis, executor = self._session.analysis, self._session.executor
        self._judged.ask(analysis, lambda: (analysis.validation(executor), analysis.surrogate()))

    def _say(self, sentence: str) -> None:
        self._plots.runs.clear()
        self._verdict.say(sentence)
        self._model.say(THRESHOLDS)
        self._against.say("")
        self._residuals.say("")

    def _show(self) -> None:
        if self._judged.value is None:
            self._say(self._judged.message)
            return
        (validation, model), analysis = self._judged.value, self._judged.request
        runs, held = analysis.runs, validation.rows
        chosen = "as you set it" if analysis.model.degree else "chosen from the runs"
        self._verdict.say(validation.summary(runs.label))
        self._model.say(
            f"Surrogate in use: {model.describe()}, {chosen}, with error "
            f"{max(0, 1 - validation.r2) ** 0.5:.3g} of the output's spread. {THRESHOLDS}"
        )
        actual, labels = analysis.samples[1][held], analysis.dataset.labels
        self._residuals.say(
            self._plots.show(runs.rows[held], labels, actual, validation.predicted, runs.label)
        )
        self._against.say(f"The surrogate on {len(held):,} held-out runs: R² {validation.r2:.4f}.")
