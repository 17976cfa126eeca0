"""Explore: six linked views of one output."""

import panel as pn

from ridge_explorer.state.explore import Exploration
from ridge_explorer.state.session import Session
from ridge_explorer.surrogate.validation import Validation
from ridge_explorer.ui.explore.controls import Controls
from ridge_explorer.ui.explore.fits import CurvesCard, ShadowCards
from ridge_explorer.ui.explore.subspace import SubspaceCards
from ridge_explorer.ui.parts import VERDICT_MEANING, Text, grid
from ridge_explorer.ui.wiring import follow


class ExplorePage:
    def __init__(self, session: Session) -> None:
        exploration = self._exploration = Exploration(session)
        # First, so that no view sees one study's results beside another's settings.
        follow(session, "explore", exploration.refresh, "study", "view", "start", "iteration")
        subspace, shadows = SubspaceCards(exploration), ShadowCards(exploration)
        cards = (
            *(subspace.spectrum, subspace.distance, subspace.weights),
            *(CurvesCard(exploration).card, shadows.line, shadows.plane),
        )
        self._verdict = Text(meaning=VERDICT_MEANING, min_height=18, margin=(0, 12, 5, 12))
        exploration.param.watch(lambda _: self._judge(), "validation")
        self._judge()
        self.layout = pn.Column(
            Controls(exploration).layout,
            self._verdict.pane,
            grid(
                *(card.layout for card in cards), columns="1fr 1fr 1fr", rows="minmax(240px, 1fr)"
            ),
            sizing_mode="stretch_both",
        )

    def _judge(self) -> None:
        study, validation = self._exploration.session.study, self._exploration.validation
        runs, dataset = study.analysis().runs, study.dataset
        if isinstance(validation, Validation):
            validation = validation.summary(runs.label)
        doubt = " Check the columns' roles on the Data page." if dataset.doubts else ""
        if runs.check and runs.gradients is None:
            doubt += " The gradients disagree with the outputs and are not used."
        self._verdict.say(
            f"{dataset.title}: {len(runs.rows):,} runs, {len(runs.domain.names):,} inputs.{doubt} "
            f"{validation or 'Judging the ridge on held-out runs…'}"
        )
